import * as z from 'zod'
import { call } from './api/call'
import { pathToRead } from './api/paths'

const title = z.string().max(200)
const fileName = z.string().max(200)
const filters = z
  .array(z.strictObject({ name: z.string(), extensions: z.array(z.string()) }))
  .default([])

export interface RecentWorkspace {
  readonly path: string
  readonly name: string
}

/**
 * Calls that the desktop shell handles itself. A cancelled dialog returns null or an empty list.
 */
export const shellCalls = {
  'shell.chooseFiles': call(
    z.strictObject({ title, filters, multiple: z.boolean().default(false) }),
  ).returns<string[]>(),
  'shell.chooseFolder': call(z.strictObject({ title })).returns<string | null>(),
  'shell.chooseSavePath': call(z.strictObject({ title, name: fileName, filters })).returns<
    string | null
  >(),
  /** Asks for a path, and saves a picture or figure that the page made. */
  'shell.saveFile': call(
    z.strictObject({
      title,
      name: fileName,
      filters,
      contents: z.union([z.string(), z.instanceof(Uint8Array)]),
    }),
  ).returns<string | null>(),
  /** Asks for a path, and prints a self-contained HTML report to it as PDF. */
  'shell.printToPdf': call(z.strictObject({ reportPath: pathToRead, name: fileName })).returns<
    string | null
  >(),
  'shell.showInFolder': call(z.strictObject({ path: pathToRead })).returns<void>(),
  'shell.recentWorkspaces': call(z.strictObject({})).returns<RecentWorkspace[]>(),
  'shell.forgetWorkspace': call(z.strictObject({ path: pathToRead })).returns<void>(),
  /** Where the demo workspace belongs. */
  'shell.demoPath': call(z.strictObject({})).returns<string>(),
  /** Asks whether to give up work that has not been saved. */
  'shell.askToDiscard': call(
    z.strictObject({ message: z.string(), detail: z.string() }),
  ).returns<boolean>(),
  'shell.answerClosing': call(z.strictObject({ agreed: z.boolean() })).returns<void>(),
  'shell.version': call(z.strictObject({})).returns<string>(),
}

export type ShellCalls = typeof shellCalls
