import { InputError } from '../../contract/errors'

export const limits = {
  bytes: 400_000_000,
  'bytes once unpacked': 300_000_000,
  cells: 30_000_000,
  rows: 2_000_000,
  columns: 100_000,
}

export function checkLimit(path: string, what: keyof typeof limits, count: number): void {
  if (count > limits[what]) {
    throw new InputError(
      `${path} is too large: a table may have at most ${limits[what].toLocaleString('en')} ${what}. Split it, or remove what you do not need.`,
    )
  }
}
