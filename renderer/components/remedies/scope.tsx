import { createContext, type ReactNode, use } from 'react'
import type { Remedy } from '../../../main/contract/messages'
import type { Schema } from '../schema-form/schema'
import { pathOfSetting, withSetting } from './settings'

/** How a screen applies a remedy. */
export interface Handling {
  /** Sets the control's value. If absent, the user chooses the value. */
  readonly set?: () => void
  /** Brings up the screen or the part of it that has the control. */
  readonly open?: () => void
  /** The `setting` of the control to scroll to and focus. */
  readonly control?: string
}

/** Returns undefined for a remedy that it has no control for. */
export type Handler = (remedy: Remedy) => Handling | undefined

const Scope = createContext<Handler>(() => undefined)

export function useRemedyHandler(): Handler {
  return use(Scope)
}

/**
 * Turns the remedies in the messages inside into buttons. The nearest handler that knows a remedy
 * is used.
 */
export function Remedies({ by, children }: { by: Handler; children: ReactNode }): ReactNode {
  const outer = use(Scope)
  return <Scope value={(remedy) => by(remedy) ?? outer(remedy)}>{children}</Scope>
}

/** The handler for a form that edits `value`. Its controls have their paths as `setting`. */
export function formHandler<Value extends object>(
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

/** A handler that only scrolls to controls, without setting them. */
export function scrollOnlyHandler(...settings: readonly string[]): Handler {
  return ({ setting }) => (settings.includes(setting) ? { control: setting } : undefined)
}
