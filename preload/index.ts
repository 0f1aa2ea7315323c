import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { type Bridge, channels, type ShellEvent } from '../main/contract/bridge'

const bridge: Bridge = {
  invoke: (name, input) => ipcRenderer.invoke(channels.invoke, name, input),
  subscribe: (listener) => {
    // The IPC event stays here: through its `sender`, the page could reach any channel.
    const forward = (_ipcEvent: unknown, event: ShellEvent): void => {
      listener(event)
    }
    ipcRenderer.on(channels.event, forward)
    return () => {
      ipcRenderer.removeListener(channels.event, forward)
    }
  },
  admitDropped: async (file) => {
    // A File that a script made up has no path.
    const path = webUtils.getPathForFile(file)
    if (path) await ipcRenderer.invoke(channels.dropped, path)
    return path
  },
}

contextBridge.exposeInMainWorld('gyrus', bridge)
