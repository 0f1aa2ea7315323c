import { join } from 'node:path'
import { app, type BrowserWindow, shell } from 'electron'
import type * as z from 'zod'
import type { OutputOf } from '../contract/api/call'
import type { ShellCalls } from '../contract/shell'
import { writeAtomically } from '../formats/write-atomically'
import type { ChosenPaths } from './chosen-paths'
import type { AnswerClosing } from './closing'
import { confirm, FileDialogs } from './dialogs'
import { printToPdf } from './print'
import type { RecentWorkspaces } from './recent-workspaces'

export type ShellHandlers = {
  readonly [Name in keyof ShellCalls]: (
    input: z.output<ShellCalls[Name]['input']>,
  ) => OutputOf<ShellCalls[Name]> | Promise<OutputOf<ShellCalls[Name]>>
}

export interface Shell {
  readonly window: BrowserWindow
  readonly recent: RecentWorkspaces
  readonly answerClosing: AnswerClosing
}

export function shellHandlers(
  { window, recent, answerClosing }: Shell,
  chosen: ChosenPaths,
): ShellHandlers {
  const dialogs = new FileDialogs(window, chosen)
  return {
    'shell.chooseFiles': ({ title, filters, multiple }) =>
      dialogs.open(title, multiple ? ['openFile', 'multiSelections'] : ['openFile'], filters),
    'shell.chooseFolder': async ({ title }) =>
      (await dialogs.open(title, ['openDirectory', 'createDirectory'])).at(0) ?? null,
    'shell.chooseSavePath': ({ title, name, filters }) => dialogs.save(title, name, filters),
    'shell.saveFile': async ({ title, name, filters, contents }) => {
      const path = await dialogs.save(title, name, filters)
      if (path) await writeAtomically(path, contents)
      return path
    },
    'shell.printToPdf': async ({ reportPath, name }) => {
      const filters = [{ name: 'PDF', extensions: ['pdf'] }]
      const path = await dialogs.save('Save the report as PDF', name, filters)
      if (path) await writeAtomically(path, await printToPdf(reportPath))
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
    'shell.demoPath': () => chosen.admit(join(app.getPath('userData'), 'Synthetic demo')),
    'shell.askToDiscard': (question) =>
      confirm(window, { ...question, confirmLabel: 'Discard', cancelLabel: 'Go back' }),
    'shell.answerClosing': ({ agreed }) => answerClosing(agreed),
    'shell.version': () => app.getVersion(),
  }
}
