import { InputError } from '../engine/input-error'

export { InputError }

export class Cancelled extends Error {
  override readonly name = 'Cancelled'

  constructor(message = 'Cancelled.') {
    super(message)
  }
}

/** An error as data, since error objects do not survive a trip between processes. */
export interface Fault {
  /** `input` is the user's to mend; `failure` is a bug or a fault of the machine. */
  readonly kind: 'input' | 'cancelled' | 'failure'
  readonly message: string
  readonly stack?: string
}

export type Reply<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly fault: Fault }

export function toFault(error: unknown): Fault {
  if (error instanceof InputError) return { kind: 'input', message: error.message }
  if (error instanceof Cancelled) return { kind: 'cancelled', message: error.message }
  if (error instanceof Error) return { kind: 'failure', message: error.message, stack: error.stack }
  return { kind: 'failure', message: String(error) }
}

export async function toReply<Value>(work: () => Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    return { ok: false, fault: toFault(error) }
  }
}

export function fromReply<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  const { kind, message, stack } = reply.fault
  if (kind === 'input') throw new InputError(message)
  if (kind === 'cancelled') throw new Cancelled(message)
  throw Object.assign(new Error(message), stack && { stack })
}
