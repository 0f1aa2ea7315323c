let collator: Intl.Collator | undefined

/** Compares texts as a reader would, with `P2` before `P10`. */
export function naturally(a: string, b: string): number {
  // The first collator of a process takes several milliseconds, and most commands need none.
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b)
}
