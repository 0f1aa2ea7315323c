import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { IconButton } from './button'
import { ErrorNotice, Notice } from './notice'

interface Toast {
  readonly message: string
  readonly error?: Error
}

const mostShown = 3
const messageMs = 4000

const useToasts = create<readonly Toast[]>(() => [])

function show(toast: Toast): void {
  const others = useToasts.getState().filter(({ message }) => message !== toast.message)
  useToasts.setState([...others, toast].slice(-mostShown), true)
}

function dismiss(toast: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== toast), true)
}

/** Says briefly that something worked. */
export function showDone(message: string): void {
  const toast = { message }
  show(toast)
  setTimeout(dismiss, messageMs, toast)
}

/** Stays until it is dismissed. */
export function showError(error: Error): void {
  if (error.name !== 'Cancelled') show({ message: error.message, error })
}

export function Toasts(): ReactNode {
  const toasts = useToasts()
  // The attribute keeps these readable and pressable above a modal dialog.
  return (
    <section
      className="toasts stack"
      aria-label="Messages"
      aria-live="polite"
      data-react-aria-top-layer
    >
      {toasts.map((toast) => {
        const close = <IconButton small icon={X} label="Dismiss" onPress={() => dismiss(toast)} />
        return toast.error ? (
          <ErrorNotice key={toast.message} error={toast.error} action={close} />
        ) : (
          <Notice key={toast.message} tone="success" action={close}>
            {toast.message}
          </Notice>
        )
      })}
    </section>
  )
}
