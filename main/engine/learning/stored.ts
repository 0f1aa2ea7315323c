import * as z from 'zod'

/** The largest pipeline that can be fitted or loaded. */
export const limits = {
  columns: 1_000_000,
  rows: 1_000_000,
  classes: 100,
  levels: 1000,
  trees: 10_000,
  text: 2000,
  notes: 1000,
} as const

export const name = z.string().max(limits.text)
export const index = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
export const positive = z.number().positive()

export function list<Item extends z.ZodType>(item: Item, most: number): z.ZodArray<Item> {
  return z.array(item).max(most)
}

/** One finite number for each column, row or node. */
export const numbers = list(z.number(), 4 * limits.rows)

export function hasShape(matrix: readonly number[][], rows: number, columns: number): boolean {
  return matrix.length === rows && matrix.every((row) => row.length === columns)
}

export function areDistinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length
}
