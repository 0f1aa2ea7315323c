import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import * as z from 'zod'
import type { RecentWorkspace } from '../contract/shell'

const maxRecent = 8

/** The workspaces last opened, newest first. The page may reopen these without a dialog. */
export class RecentWorkspaces {
  private paths: string[]

  constructor(private readonly file: string) {
    try {
      this.paths = z.array(z.string()).parse(JSON.parse(readFileSync(file, 'utf8')))
    } catch {
      // The file is absent on the first start, and a damaged file must not stop the app.
      this.paths = []
    }
  }

  /** A workspace on an unmounted drive is not listed, but stays in the file. */
  list(): RecentWorkspace[] {
    return this.paths.filter(existsSync).map((path) => ({ path, name: basename(path) }))
  }

  remember(path: string): void {
    if (this.paths[0] !== path) this.save([path, ...this.without(path)].slice(0, maxRecent))
  }

  forget(path: string): void {
    this.save(this.without(path))
  }

  private without(path: string): string[] {
    return this.paths.filter((other) => other !== path)
  }

  private save(paths: string[]): void {
    this.paths = paths
    try {
      writeFileSync(this.file, JSON.stringify(paths))
    } catch (error) {
      // A full profile disk must not stop a workspace from opening.
      console.error(error)
    }
  }
}
