import type { Session } from '../context'

const answers = new WeakMap<Session, Map<string, unknown>>()

/** Keeps a slow answer in memory, since a preview is made again whenever a setting changes. */
export async function remembered<Value>(
  session: Session,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const known = answers.get(session) ?? new Map<string, unknown>()
  answers.set(session, known)
  if (!known.has(key)) known.set(key, await compute())
  return known.get(key) as Value
}
