// For a longer search: GYRUS_KILLS=100 npx vitest run test/unit/faults/kills.test.ts
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { build } from 'vite'
import { beforeAll, expect, test } from 'vitest'
import { unpack } from '../../../main/engine/editing/packing'
import { Random } from '../../../main/engine/statistics/random'
import { numbersIn, smallStudy, watchedServices } from '../../support/small-study'
import { scanStudy } from '../../support/synthetic-scans'
import { editedLabels, editedPatient, journey } from './journey'

const patients = 8

/** The jobs of each phase, and how many starts and ends of them it has at the least. */
const phases = [
  { phase: 'import', jobs: /^(tables|imaging)\./, events: 2 + 6 * patients },
  { phase: 'mask saving', jobs: /^(viewing\.writeLabels|imaging\.storeSeg)/, events: 12 },
  { phase: 'extraction', jobs: /^(preprocessing\.|studies\.measure)/, events: 20 * patients },
  { phase: 'training', jobs: /^(analysis|models|reports)\./, events: 20 },
]

const rounds = Array.from({ length: Number(process.env.GYRUS_KILLS ?? 8) }, (_, round) => ({
  ...phases[round % 4],
  round,
  victim: round % 8 < 4 ? 'the main process' : 'a worker',
}))

// Two levels below the package, as the services expect. A bundle starts far sooner than the source.
const outDir = join(import.meta.dirname, '../../../node_modules/.gyrus-victim')

beforeAll(async () => {
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['sqlite3'] },
    build: {
      ssr: join(import.meta.dirname, 'victim.ts'),
      outDir,
      rolldownOptions: { output: { entryFileNames: '[name].mjs', chunkFileNames: '[hash].mjs' } },
    },
  })
})

/** Gives all that the victim told before it ended. */
async function killed(args: string[], { phase, jobs, events, round, victim }) {
  const random = new Random(`kill ${round}`)
  let eventsLeft = 1 + Math.floor(events * random.uniform())
  const child = spawn(process.execPath, [join(outDir, 'victim.mjs'), ...args], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const told: Record<string, string>[] = []
  let killing
  for await (const line of createInterface(child.stdout)) {
    const event = JSON.parse(line)
    told.push(event)
    const begun = phase === 'import' || told.some(({ committed }) => committed)
    if (begun && jobs.test(event.began ?? event.ended ?? '') && --eventsLeft === 0) {
      killing = sleep(4 * random.uniform()).then(() =>
        victim === 'a worker' ? child.stdin.write('kill') : child.kill('SIGKILL'),
      )
    }
    if ('end' in event) await Promise.resolve(killing).then(() => child.stdin.destroy())
  }
  await exited
  expect(killing).toBeDefined()
  return told
}

let expected: string[] | undefined

test.each(rounds)('%#: killing $victim in $phase loses nothing', async (round) => {
  const { folder, path, manifestPath, studyPath } = await smallStudy(patients)
  const numbersOf = async ({ invoke }, path: string) =>
    numbersIn(join(path, 'runs', String(await journey(invoke, manifestPath, scanStudy))))
  const calm = join(folder, 'calm')
  expected ??= await numbersOf(await watchedServices(calm), calm)

  const told = await killed([path, manifestPath, studyPath], round)
  const times = (kind: string, what: string) => told.filter((event) => event[kind] === what).length
  const message = told.at(-1)?.end
  if (message) expect(message).toMatch(/A worker process stopped .* Finished work is kept/)

  const services = await watchedServices(path)
  const { invoke, count } = services
  expect((await invoke('workspace.check', {})).problems).toEqual([])
  if (times('committed', 'import') > 0) {
    expect((await invoke('cohorts.listing', {})).rows).toHaveLength(patients)
    const [, ...edits] = (await invoke('viewing.exam', { patient: editedPatient })).versions
    expect(edits.length).toBeGreaterThanOrEqual(times('committed', 'edit'))
    for (const [n, { key }] of edits.entries())
      expect(unpack(await invoke('viewing.labels', { key }))).toEqual([editedLabels(n)])
  }
  const runs = await invoke('runs.list', {})
  const finished = runs.filter(({ state }) => state === 'done')
  expect(finished.length).toBeGreaterThanOrEqual(times('committed', 'run'))
  expect(runs.map(({ state }) => state)).not.toContain('running')
  for (const { id } of finished) expect(numbersIn(join(path, 'runs', String(id)))).toEqual(expected)

  expect(await numbersOf(services, path)).toEqual(expected)
  // Only the two exams in hand can have been worked on and not yet committed.
  const job = 'preprocessing.moveScan'
  expect(times('ended', job) + count(job)).toBeLessThanOrEqual(2 * patients + 2)
})
