/** What the menus ask the page to do. The help's list of shortcuts is made from this table. */
export const commands = {
  newWorkspace: { label: 'New workspace…', accelerator: 'CmdOrCtrl+N' },
  openWorkspace: { label: 'Open workspace…', accelerator: 'CmdOrCtrl+O' },
  closeWorkspace: { label: 'Close workspace', accelerator: 'CmdOrCtrl+Shift+W' },
  import: { label: 'Import…', accelerator: 'CmdOrCtrl+I' },
  cohort: { label: 'Cohort', accelerator: 'CmdOrCtrl+1' },
  review: { label: 'Review', accelerator: 'CmdOrCtrl+2' },
  study: { label: 'Study', accelerator: 'CmdOrCtrl+3' },
  results: { label: 'Results', accelerator: 'CmdOrCtrl+4' },
  models: { label: 'Models', accelerator: 'CmdOrCtrl+5' },
  jobs: { label: 'Jobs', accelerator: 'CmdOrCtrl+J' },
  theme: { label: 'Switch theme', accelerator: 'CmdOrCtrl+Shift+L' },
  help: { label: 'Gyrus help', accelerator: 'F1' },
} as const

export type Command = keyof typeof commands
