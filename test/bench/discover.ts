import { readdirSync } from 'node:fs'
import type { BenchCase, ProcessCase } from './case'

/** What each folder's files export as `cases`. */
interface Folders {
  cases: BenchCase
  processes: ProcessCase
}

export async function casesIn<Folder extends keyof Folders>(
  folder: Folder,
  file: string,
): Promise<Folders[Folder][]> {
  return (await import(new URL(`${folder}/${file}`, import.meta.url).href)).cases
}

export async function discoverCases<Folder extends keyof Folders>(folder: Folder) {
  const files = readdirSync(new URL(folder, import.meta.url)).filter((file) => file.endsWith('.ts'))
  const found = await Promise.all(files.map((file) => casesIn(folder, file)))
  return found.flatMap((cases, n) => cases.map((each) => ({ ...each, file: files[n] })))
}
