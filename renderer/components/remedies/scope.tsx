import { createContext, type ReactNode, use } from 'react'
import type { Remedy } from '../../../main/contract/messages'
import type { Schema } from '../schema-form/schema'
import { pathOfSetting, withSetting } from './settings'

/** How a screen carries out a remedy. */
export interface Handling {
  /** Sets the control. Without this, the value is the user's to choose. */
  readonly set?: () => void
  /** Brings up the screen or the part of it that has the control. */
  readonly open?: () => void
  /** The `setting` of the control to scroll to and focus. */
  readonly control?: string
}

/** Gives nothing for a remedy that it has no control for. */
export type Handler = (remedy: Remedy) => Handling | undefined

const Scope = createContext<Handler>(() => undefined)

export function useRemedyHandler(): Handler {
  return use(Scope)
}

/** Makes buttons of the remedies in the messages inside. The nearest that knows a remedy takes it. */
export function Remedies({ by, children }: { by: Handler; children: ReactNode }): ReactNode {
  const outer = use(Scope)
  return <Scope value={(remedy) => by(remedy) ?? outer(remedy)}>{children}</Scope>
}

/** The handler of a form that edits `value`, whose controls carry their paths as `setting`. */
export function byForm<Value extends object>(
  schema: Schema,
  value: Value,
  onChange: (value: Value) => void,
): Handler {
  return ({ setting, value: text }) => {
    const path = pathOfSetting(schema, setting)
    if (!path) return undefined
    const changed = text === undefined ? undefined : withSetting(schema, value, path, text)
    const set = changed === undefined ? undefined : () => onChange(changed as Value)
    return { set, control: path.join('.') }
  }
}

/** The handler of controls that it can only show. */
export function byShowing(...settings: readonly string[]): Handler {
  return ({ setting }) => (settings.includes(setting) ? { control: setting } : undefined)
}
