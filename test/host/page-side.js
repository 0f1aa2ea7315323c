// Runs in the page before its own scripts: the `electron` module that a sandboxed preload gets.
// The host wraps this file in a function, and hands it `runPreload`, `pack` and `accelerators`.
/* global runPreload, pack, accelerators */
const host = window.__host
delete window.__host

const strict = (name, mapped) =>
  new Proxy(mapped, {
    get(target, key) {
      if (key in target || typeof key === 'symbol') return target[key]
      throw new Error(`The test host does not map ${name}.${key}`)
    },
  })

const listeners = []
const droppedPaths = new Map()
Object.defineProperty(window, '__fromHost', {
  value: {
    send(channel, packed) {
      for (const entry of [...listeners]) {
        if (entry.channel === channel) entry.listener({}, ...pack(packed, true))
      }
    },
    willDrop: (name, path) => droppedPaths.set(name, path),
  },
})

// Across the context bridge, functions are proxied, elements and files pass, and data is copied.
function cross(value) {
  if (typeof value === 'function') return (...args) => cross(value(...args.map(cross)))
  if (value instanceof Promise) return value.then(cross)
  return value instanceof Blob ? value : structuredClone(value)
}

const electron = strict('electron', {
  contextBridge: strict('contextBridge', {
    exposeInMainWorld(key, api) {
      const entries = Object.entries(api).map(([name, value]) => [name, cross(value)])
      Object.defineProperty(window, key, { value: Object.freeze(Object.fromEntries(entries)) })
    },
  }),
  ipcRenderer: strict('ipcRenderer', {
    async invoke(channel, ...args) {
      return pack(await host('invoke', channel, pack(structuredClone(args))), true)
    },
    on: (channel, listener) => void listeners.push({ channel, listener }),
    removeListener(channel, listener) {
      const place = listeners.findIndex((e) => e.channel === channel && e.listener === listener)
      if (place >= 0) listeners.splice(place, 1)
    },
  }),
  webUtils: strict('webUtils', {
    getPathForFile(file) {
      if (!(file instanceof File)) throw new TypeError('getPathForFile expected a File')
      // Chromium keeps paths from pages, so only a drop that the host itself made has one.
      return droppedPaths.get(file.name) ?? ''
    },
  }),
})

runPreload((name) => {
  if (name !== 'electron') throw new Error(`module not found: ${name}`)
  return electron
})

// The host sends a long response in parts (session.ts), which are joined here.
const fetchOne = window.fetch
window.fetch = async (...args) => {
  const first = await fetchOne(...args)
  const addresses = first.headers.get('x-later-parts')?.split(' ')
  if (!addresses) return first
  const parts = [await first.arrayBuffer()]
  for (const address of addresses) parts.push(await (await fetchOne(address)).arrayBuffer())
  return new Response(new Blob(parts), first)
}

// Chromium has no application menu, so its shortcuts are caught here, after the page has had them.
window.addEventListener('keydown', (event) => {
  const pressed = [
    ...(event.ctrlKey || event.metaKey ? ['CmdOrCtrl'] : []),
    ...(event.shiftKey ? ['Shift'] : []),
    event.key.toUpperCase(),
  ].join('+')
  if (event.defaultPrevented || !accelerators.includes(pressed)) return
  event.preventDefault()
  void host('accelerator', pressed)
})
