import { writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { app, type BrowserWindow, dialog, type FileFilter, shell } from 'electron'
import type * as z from 'zod'
import type { OutputOf } from '../contract/api/call'
import type { ShellCalls } from '../contract/shell'
import type { ChosenPaths } from './chosen-paths'
import { printToPdf } from './print'
import type { RecentWorkspaces } from './recent-workspaces'

export type ShellHandlers = {
  readonly [Name in keyof ShellCalls]: (
    input: z.output<ShellCalls[Name]['input']>,
  ) => OutputOf<ShellCalls[Name]> | Promise<OutputOf<ShellCalls[Name]>>
}

export function shellHandlers(
  window: BrowserWindow,
  chosen: ChosenPaths,
  recent: RecentWorkspaces,
): ShellHandlers {
  async function chooseSavePath(options: {
    title: string
    name: string
    filters: FileFilter[]
  }): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title: options.title,
      filters: options.filters,
      defaultPath: basename(options.name),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    return canceled ? null : chosen.admit(filePath)
  }

  return {
    'shell.chooseFiles': async ({ title, filters, multiple }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        filters,
        properties: multiple ? ['openFile', 'multiSelections'] : ['openFile'],
      })
      return filePaths.map((path) => chosen.admit(path))
    },
    'shell.chooseFolder': async ({ title }) => {
      const { canceled, filePaths } = await dialog.showOpenDialog(window, {
        title,
        properties: ['openDirectory', 'createDirectory'],
      })
      return canceled ? null : chosen.admit(filePaths[0])
    },
    'shell.chooseSavePath': chooseSavePath,
    'shell.saveFile': async ({ contents, ...options }) => {
      const path = await chooseSavePath(options)
      if (path) await writeFile(path, contents)
      return path
    },
    'shell.printToPdf': async ({ reportPath, name }) => {
      const filters = [{ name: 'PDF', extensions: ['pdf'] }]
      const path = await chooseSavePath({ title: 'Save the report as PDF', name, filters })
      if (path) await printToPdf(reportPath, path)
      return path
    },
    'shell.showInFolder': ({ path }) => {
      shell.showItemInFolder(path)
    },
    'shell.recentWorkspaces': () => {
      const workspaces = recent.list()
      for (const { path } of workspaces) chosen.admit(path)
      return workspaces
    },
    'shell.forgetWorkspace': ({ path }) => {
      recent.forget(path)
    },
    'shell.demoPath': () => chosen.admit(join(app.getPath('userData'), 'Demo')),
    'shell.version': () => app.getVersion(),
  }
}
