import type { Context } from './context'

/** The worker is sent the text, which takes far less memory there than the objects would. */
export function writeJson({ run }: Context, path: string, value: unknown): Promise<void> {
  return run('studies.writeText', { path, text: JSON.stringify(value) })
}
