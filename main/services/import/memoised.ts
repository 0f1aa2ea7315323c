import type { Session } from '../context'

const memos = new WeakMap<Session, Map<string, unknown>>()

/**
 * Caches a slow result in memory, since the preview is computed again whenever a setting changes.
 */
export async function memoised<Value>(
  session: Session,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const known = memos.get(session) ?? new Map<string, unknown>()
  memos.set(session, known)
  if (!known.has(key)) known.set(key, await compute())
  return known.get(key) as Value
}
