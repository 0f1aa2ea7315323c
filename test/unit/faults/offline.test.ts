import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { cliPath } from '../../support/cli'
import { scratchFolder } from '../../support/scratch'
import { smallStudy } from '../../support/small-study'
import { scanStudy } from '../../support/synthetic-scans'

/** Runs Node, and lists each of its processes and every socket or look-up that any of them makes. */
function watched(...args: string[]) {
  const folder = scratchFolder()
  const [watcherPath, logPath] = [join(folder, 'watcher.mjs'), join(folder, 'log')]
  writeFileSync(
    watcherPath,
    `import { createHook } from 'node:async_hooks'
    import { appendFileSync } from 'node:fs'
    const log = (line) => appendFileSync(${JSON.stringify(logPath)}, line + ' ')
    const network = /^(TCP|UDP|TLS|HTTP|DNS|GET(ADDR|NAME)INFO|QUERY|PIPE(CONNECT|SERVER))/
    log('process')
    createHook({ init: (_, type) => network.test(type) && log(type) }).enable()`,
  )
  const env = { ...process.env, NODE_OPTIONS: `--import ${pathToFileURL(watcherPath)}` }
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' })
  return { status, stderr, seen: readFileSync(logPath, 'utf8').trim().split(' ') }
}

test('the watcher sees a socket', () => {
  const { seen } = watched('-e', 'new net.Server().listen(0, "127.0.0.1").unref()')
  expect(seen).toContain('TCPSERVERWRAP')
})

test('a whole study, with elastix and N4, opens no socket in any process', async () => {
  // Under `compatibility`, elastix fits the rigid transform. Its package can fetch from a server.
  const always = { mode: 'always' }
  const preprocessing = { registration: always, biasCorrection: always, compatibility: '0.1.0' }
  const made = await smallStudy(6, { ...scanStudy, preprocessing })
  const out = join(made.folder, 'out')
  const { status, stderr, seen } = watched(
    ...[cliPath, 'run', made.studyPath, '--manifest', made.manifestPath],
    ...['--workspace', made.path, '--out', out, '--jobs', '1'],
  )
  expect(status, stderr).toBe(0)
  expect(stderr).toContain('bias-corrected by N4')
  expect(existsSync(join(out, 'report.html'))).toBe(true)
  // The command, the worker that measures, and the one that trains.
  expect(seen).toEqual(['process', 'process', 'process'])
})
