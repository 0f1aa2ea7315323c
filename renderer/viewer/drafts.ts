let writing: Promise<unknown> = Promise.resolve()

/** Runs a write of a draft or a version after those asked for before it. */
export function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  const result = writing.then(write)
  writing = result.catch(() => undefined)
  return result
}

/** Resolves when no edit is still on its way to the workspace. */
export function draftsSettled(): Promise<unknown> {
  return writing
}
