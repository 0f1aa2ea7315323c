import { spawn } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import { readdir, rm } from 'node:fs/promises'
import { hostname, tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { Writable } from 'node:stream'
import { makeFolder } from './write-atomically'

// A scratch folder may contain scans, so it must be removed even if its process is killed.

/**
 * The clean-up process. Each line of its input lists the folders in use. When the input ends, the
 * main process has died, so it removes them. It tries several times, since workers may still be
 * writing.
 */
const cleanerProgram = `
  let paths = []
  const remove = (times) => {
    for (const path of paths) fs.rm(path, { recursive: true, force: true }, () => {})
    if (paths.length > 0 && times > 1) setTimeout(remove, 250, times - 1)
  }
  readline.createInterface(process.stdin)
    .on('line', (line) => (paths = JSON.parse(line)))
    .on('close', () => remove(12))`

const inUse = new Set<string>()
let cleaner: Writable | undefined

function startCleaner(): Writable {
  // It is detached, so that a signal to the whole terminal does not reach it.
  const child = spawn(process.execPath, ['--eval', cleanerProgram], {
    cwd: tmpdir(),
    detached: true,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  })
  // If the clean-up process fails, the next Gyrus process removes the leftover folders.
  for (const source of [child, child.stdin]) source.on('error', () => undefined)
  child.unref()
  return child.stdin
}

function tellCleaner(): void {
  cleaner ??= startCleaner()
  cleaner.write(`${JSON.stringify([...inUse])}\n`)
}

const machine = createHash('sha256').update(hostname()).digest('hex').slice(0, 8)

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH'
  }
}

/**
 * A folder's name gives the process and machine that made it. On a shared disk, another machine's
 * folders are left alone.
 */
function isAbandoned(name: string, stem: string): boolean {
  const [, own, pid, maker] =
    /^(.*)\.[\da-f-]{36}(?:\.(\d+)@([\da-f]{8}))?\.partial$/.exec(name) ?? []
  return pid ? maker === machine && !isRunning(Number(pid)) : own === stem
}

const remove = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 8 })

/**
 * Gives `work` a new folder whose path begins with `prefix`, and removes it however the work or the
 * process ends. Leftover folders, as after a power cut, are removed first.
 */
export async function withScratchFolder<Value>(
  work: (path: string) => Promise<Value>,
  prefix = join(tmpdir(), 'gyrus-scratch'),
  mode = 0o700,
): Promise<Value> {
  for (const name of await readdir(dirname(prefix)).catch(() => [])) {
    // Ignore failures: the folder may belong to another user.
    if (isAbandoned(name, basename(prefix)))
      await remove(join(dirname(prefix), name)).catch(() => undefined)
  }
  const path = `${prefix}.${randomUUID()}.${process.pid}@${machine}.partial`
  inUse.add(path)
  tellCleaner()
  try {
    await makeFolder(path, mode)
    return await work(path)
  } finally {
    await remove(path)
    inUse.delete(path)
    tellCleaner()
  }
}
