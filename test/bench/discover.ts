import { readdirSync } from 'node:fs'
import type { BenchCase } from './case'

const folder = new URL('cases/', import.meta.url)

/** The cases of one file in `cases/`. */
export async function casesIn(file: string): Promise<BenchCase[]> {
  return (await import(new URL(file, folder).href)).cases
}

export async function discoverCases() {
  const files = readdirSync(folder).filter((file) => file.endsWith('.ts'))
  const found = await Promise.all(files.map(casesIn))
  return found.flatMap((cases, n) => cases.map((each) => ({ ...each, file: files[n] })))
}
