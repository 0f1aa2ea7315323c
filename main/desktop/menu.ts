import { Menu, type MenuItemConstructorOptions } from 'electron'
import { type Command, commands } from '../contract/commands'

export function installMenu(run: (command: Command) => void): void {
  const items = (...ids: Command[]): MenuItemConstructorOptions[] =>
    ids.map((id) => ({
      id,
      ...commands[id],
      click: () => {
        run(id)
      },
    }))
  const separator = { type: 'separator' } as const
  const onMac = process.platform === 'darwin'
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(onMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [
          ...items('newWorkspace', 'openWorkspace', 'closeWorkspace'),
          separator,
          ...items('import'),
          separator,
          { role: onMac ? 'close' : 'quit' },
        ],
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [
          ...items('cohort', 'review', 'study', 'results', 'models'),
          separator,
          ...items('jobs', 'theme'),
          separator,
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'resetZoom' },
          { role: 'togglefullscreen' },
        ],
      },
      { role: 'windowMenu' },
      { role: 'help', submenu: items('help') },
    ]),
  )
}
