// Gives a Node child process the surface of an Electron utility process, then runs its module.
import { EventEmitter } from 'node:events'
import { pathToFileURL } from 'node:url'

const send = process.send.bind(process)
// Chromium's cloning, unlike Node's channel, turns a Buffer into a plain array, and copies the whole
// of the memory that a view looks at.
const postMessage = (data) => void send(structuredClone(data))
const parentPort = Object.assign(new EventEmitter(), { postMessage })

// A message port holds messages back until it has a listener.
const held = []
function deliver() {
  while (held.length > 0 && parentPort.listenerCount('message') > 0) {
    parentPort.emit('message', { data: held.shift(), ports: [] })
  }
}
parentPort.on('newListener', () => queueMicrotask(deliver))
process.on('message', (data) => {
  held.push(data)
  deliver()
})
process.on('disconnect', () => process.exit())

process.send = undefined
process.type = 'utility'
process.parentPort = parentPort
process.argv.splice(1, 1)
await import(pathToFileURL(process.argv[1]).href)
