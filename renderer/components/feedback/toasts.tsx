import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { IconButton } from '../controls/button'
import { ErrorNotice, Notice } from './notice'

interface Toast {
  readonly message: string
  readonly tone?: 'success' | 'accent'
  readonly error?: Error
}

const maxShown = 3
const messageMs = 4000

const useToasts = create<readonly Toast[]>(() => [])

function show(toast: Toast): void {
  const others = useToasts.getState().filter(({ message }) => message !== toast.message)
  useToasts.setState([...others, toast].slice(-maxShown), true)
}

function dismiss(toast: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== toast), true)
}

function showBriefly(toast: Toast): void {
  show(toast)
  setTimeout(dismiss, messageMs, toast)
}

/** Says briefly that something worked. */
export function showDone(message: string): void {
  showBriefly({ message, tone: 'success' })
}

/** Says briefly why an action changed nothing. */
export function showHint(message: string): void {
  showBriefly({ message, tone: 'accent' })
}

/** Stays until it is dismissed, or the user starts something else. */
export function showError(error: Error): void {
  if (error.name !== 'Cancelled') show({ message: error.message, error })
}

export function dismissErrors(): void {
  useToasts.setState((toasts) => toasts.filter(({ error }) => !error), true)
}

/** Errors get a separate row, so they cover nothing. Brief messages float above it. */
export function Toasts(): ReactNode {
  const toasts = useToasts()
  const close = (toast: Toast): ReactNode => (
    <IconButton small icon={X} label="Dismiss" onPress={() => dismiss(toast)} />
  )
  // The attribute keeps these readable and pressable beside a modal dialog.
  return (
    <section
      className="messages"
      aria-label="Messages"
      aria-live="polite"
      data-react-aria-top-layer
    >
      <div className="toasts stack">
        {toasts
          .filter(({ error }) => !error)
          .map((toast) => (
            <Notice key={toast.message} tone={toast.tone} action={close(toast)}>
              {toast.message}
            </Notice>
          ))}
      </div>
      <div className="errors">
        {toasts.map((toast) => (
          <ErrorNotice key={toast.message} error={toast.error} action={close(toast)} />
        ))}
      </div>
    </section>
  )
}
