import type * as z from 'zod'

/** One call of the API that the window and the command line share. */
export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  readonly input: Input
  /** A long call's title in the job tray. Such a call reports progress and can be cancelled. */
  readonly task?: string
  /** Carries the output's type; never set. */
  readonly output?: Output
}

/** Declares a call: `call(z.object({ ... })).returns<Output>()`. */
export function call<Input extends z.ZodType>(
  input: Input,
  task?: string,
): { returns: <Output>() => Call<Input, Output> } {
  return { returns: () => ({ input, task }) }
}

export type Calls = Readonly<Record<string, Call>>

export type OutputOf<C extends Call> = C extends Call<z.ZodType, infer Output> ? Output : never
