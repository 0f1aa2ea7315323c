import type * as z from 'zod'
import type { Api } from '../../main/contract/api'
import type { OutputOf } from '../../main/contract/api/call'
import type { Bridge } from '../../main/contract/bridge'
import { fromReply } from '../../main/contract/errors'
import type { ShellCalls } from '../../main/contract/shell'

export const bridge = (window as unknown as { gyrus: Bridge }).gyrus

type Calls = Api & ShellCalls
export type Name = keyof Calls
export type Input<N extends Name> = z.input<Calls[N]['input']>
export type Output<N extends Name> = OutputOf<Calls[N]>

/** Calls a service or the shell. Rejects with an `InputError`, `Cancelled` or a plain error. */
export async function invoke<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  return fromReply(await bridge.invoke(name, input)) as Output<N>
}
