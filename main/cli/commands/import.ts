import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../../contract/errors'
import { absolutePath } from '../arguments'
import { namingOf } from '../cohort-arguments'
import { addFolderOptions, type FolderFlags, importFolder } from '../folder-options'
import { addImportFlags } from '../import-lines'
import { addTableImportOptions, importTable, type TableImportOptions } from '../import-table'
import { cohortCommand, printLines, type WorkspaceOptions } from '../in-workspace'
import { withServices } from '../with-services'

type Options = WorkspaceOptions & TableImportOptions & FolderFlags & { readonly dryRun?: boolean }

export function addImportCommand(program: Command): void {
  const command = cohortCommand(
    program,
    'import <source>',
    'import a manifest, a folder of scans, or a clinical or feature table',
  )
    .option('--dry-run', 'show what would be imported, and change nothing')
    .option(
      '--labels <names>',
      'name the labels: brats, brats-2023, or 1=necrosis,2=oedema',
      namingOf,
    )
  addTableImportOptions(addImportFlags(command))
  addFolderOptions(command)
  command.action((source: string, options: Options) => {
    const path = absolutePath(source)
    const { workspace, dryRun = false } = options
    if (!existsSync(path)) throw new InputError(`${path} does not exist. Check the path.`)
    const isFolder = statSync(path).isDirectory()
    const isTable = !isFolder && !/\.zip$/i.test(path)
    if (options.ids === 'pseudonyms' && !options.key && isTable) {
      throw new InputError("A table's patients get pseudonyms only with a key to keep them in.", {
        action: 'Name a new or an earlier key',
        setting: 'keyPath',
      })
    }
    return withServices(command, async (invoke) => {
      if (!dryRun || existsSync(join(workspace, 'workspace.sqlite')))
        await invoke('workspace.create', { path: workspace })
      if (isTable)
        return printLines(
          await importTable(invoke, path, { ...options, keyPath: options.key }, dryRun),
        )
      printLines(await importFolder(invoke, path, options, dryRun))
      const tables = (isFolder ? readdirSync(path) : []).filter((name) =>
        /\.(csv|tsv|xlsx)$/i.test(name),
      )
      if (tables.length > 0)
        console.error(
          `The folder's tables (${tables.length}) were not read. For clinical data, import each by its own path.`,
        )
    })
  })
}
