import { queryClient } from '../api/hooks'
import { invoke } from '../api/invoke'
import { mayLeaveWorkspace } from '../viewer/drafts'
import { closeViewer, resetNavigation } from './navigation'
import { mayDiscardOnLeaving } from './unsaved'

/**
 * Changes the workspace and clears all cached data, so that nothing from the old workspace is
 * shown.
 */
export async function switchWorkspace(change: () => Promise<unknown>): Promise<void> {
  if (!(await mayDiscardOnLeaving('workspace'))) return
  // Close the viewer before storing edits. Otherwise a stroke made during the change would go to
  // the wrong workspace.
  closeViewer()
  if (!(await mayLeaveWorkspace())) return
  try {
    await change()
  } finally {
    resetNavigation()
    await queryClient.resetQueries()
  }
}

export async function openWorkspace(known?: string): Promise<void> {
  const path = known ?? (await invoke('shell.chooseFolder', { title: 'Open a workspace' }))
  if (path) await switchWorkspace(() => invoke('workspace.open', { path }))
}

export async function newWorkspace(): Promise<void> {
  const title = 'Name a folder for the new workspace'
  const path = await invoke('shell.chooseSavePath', { title, name: 'Gyrus workspace' })
  if (path) await switchWorkspace(() => invoke('workspace.create', { path }))
}

export async function openDemo(): Promise<void> {
  const path = await invoke('shell.demoPath', {})
  await switchWorkspace(() => invoke('demo.open', { path }))
}

export function closeWorkspace(): Promise<void> {
  return switchWorkspace(() => invoke('workspace.close', {}))
}
