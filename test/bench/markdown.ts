// Rows are printed as they are measured, ready for docs/performance.md.

export function printRow(...cells: string[]) {
  console.log(`| ${cells.join(' | ')} |`)
}

export function printHeader(...titles: string[]) {
  printRow(...titles)
  printRow(...titles.map(() => '-'))
}

export const seconds = (value: number) =>
  value < 0.1 ? `${(1000 * value).toPrecision(3)} ms` : `${value.toPrecision(3)} s`

export const times = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 2 : ratio < 100 ? 1 : 0)}x`

export const percent = (flags: boolean[]) =>
  `${Math.round((100 * flags.filter(Boolean).length) / flags.length)}%`

/** A missed floor or limit fails the run; an aim does not. */
export function verdict(target: string, isMet: boolean) {
  if (isMet) return `${target} met`
  if (target.startsWith('aim')) return `${target} not met`
  process.exitCode = 1
  return `${target} MISSED`
}
