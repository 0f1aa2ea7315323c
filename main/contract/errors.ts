import { InputError } from '../engine/input-error'
import { causeOf, type Note } from './messages'

export { InputError }

export class Cancelled extends Error {
  override readonly name = 'Cancelled'

  constructor(message = 'Cancelled.') {
    super(message)
  }
}

/**
 * A full disk, a lack of memory, a lost worker or a damaged file. The cause is neither the data nor
 * a bug.
 */
export class MachineFault extends Error {
  override readonly name = 'MachineFault'

  constructor(readonly note: Note) {
    super(causeOf(note))
  }
}

/** An error as plain data, since error objects cannot be sent between processes. */
export interface Fault {
  /** The user can solve `input`. A retry may solve `machine`. `failure` is a bug. */
  readonly kind: 'input' | 'cancelled' | 'machine' | 'failure'
  readonly message: string
  /** The message with its remedies, if any. */
  readonly note?: Note
  readonly stack?: string
}

export type Reply<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly fault: Fault }

/** The messages of V8 and the operating system. Out-of-memory errors have no specific class. */
const outOfMemory = /allocation failed|out of memory|(could not|cannot|failed to) allocate|^ENOMEM/i

export function toFault(error: unknown): Fault {
  if (error instanceof InputError) {
    return { kind: 'input', message: error.message, note: error.note }
  }
  if (error instanceof Cancelled) return { kind: 'cancelled', message: error.message }
  if (error instanceof MachineFault)
    return { kind: 'machine', message: error.message, note: error.note }
  if (error instanceof Error && outOfMemory.test(error.message)) {
    const message = `There is not enough memory (${error.message}). Finished work is kept: run again with fewer workers.`
    return { kind: 'machine', message }
  }
  // User input goes through `parseInput`, so a ZodError is a bug. Its message is raw JSON, so
  // replace it.
  if (error instanceof Error && error.name === 'ZodError') {
    const stack = `${error.message}\n${error.stack ?? ''}`
    return { kind: 'failure', message: 'Gyrus found an unexpected value.', stack }
  }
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
  const { kind, message, note = message, stack } = reply.fault
  if (kind === 'input') throw new InputError(note)
  if (kind === 'cancelled') throw new Cancelled(message)
  if (kind === 'machine') throw new MachineFault(note)
  throw Object.assign(new Error(message), stack && { stack })
}
