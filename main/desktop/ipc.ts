import { ipcMain, type IpcMainInvokeEvent } from 'electron'
import * as z from 'zod'
import { api, type CallName } from '../contract/api'
import type { WorkspaceInfo } from '../contract/api/workspace'
import { channels } from '../contract/bridge'
import { toReply } from '../contract/errors'
import { parseInput } from '../contract/parse-input'
import { shellCalls, type ShellCalls } from '../contract/shell'
import type { Services } from '../services'
import { appOrigin } from './addresses'
import { ChosenPaths } from './chosen-paths'
import { type Shell, shellHandlers } from './shell-handlers'

const inputs = new Map(
  Object.entries({ ...api, ...shellCalls }).map(([name, { input }]) => [name, input]),
)

const isShellCall = (name: string): name is keyof ShellCalls => Object.hasOwn(shellCalls, name)

/** Handles IPC calls, and accepts them only from the window's page. */
export function handleCalls(shell: Shell, services: Services): void {
  const { window, recent } = shell
  const chosen = new ChosenPaths()
  const handlers = shellHandlers(shell, chosen)

  function checkSender({ senderFrame }: IpcMainInvokeEvent): void {
    if (senderFrame !== window.webContents.mainFrame || senderFrame.origin !== appOrigin) {
      throw new Error('Refused: the message did not come from the Gyrus window')
    }
  }

  async function answer(name: string, input: unknown): Promise<unknown> {
    const schema = inputs.get(name)
    if (schema) chosen.check(schema, input)
    if (isShellCall(name)) {
      const handler = handlers[name] as (input: unknown) => unknown
      return handler(parseInput(shellCalls[name].input, input))
    }
    const output: unknown = await services.invoke(name as CallName, input as never)
    // The page makes this call after any action that may have opened a workspace.
    if (name === 'workspace.current' && output) {
      recent.remember(chosen.admit((output as WorkspaceInfo).path))
    }
    return output
  }

  ipcMain.handle(channels.invoke, (event, name: unknown, input: unknown) => {
    checkSender(event)
    return toReply(() => answer(z.string().parse(name), input))
  })
  ipcMain.handle(channels.dropped, (event, path: unknown) => {
    checkSender(event)
    chosen.admit(z.string().min(1).parse(path))
  })
}
