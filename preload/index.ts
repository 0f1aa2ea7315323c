import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { type Bridge, channels, type ShellEvent } from '../main/contract/bridge'

const bridge: Bridge = {
  invoke: (name, input) => ipcRenderer.invoke(channels.invoke, name, input),
  subscribe: (listener) => {
    // Do not pass the IPC event to the page: through its `sender`, the page could reach any
    // channel.
    const forward = (_ipcEvent: unknown, event: ShellEvent): void => {
      listener(event)
    }
    ipcRenderer.on(channels.event, forward)
    return () => {
      ipcRenderer.removeListener(channels.event, forward)
    }
  },
  admitDropped: async (file) => {
    // A File created by a script has no path.
    const path = webUtils.getPathForFile(file)
    if (path) await ipcRenderer.invoke(channels.dropped, path)
    return path
  },
}

contextBridge.exposeInMainWorld('gyrus', bridge)
