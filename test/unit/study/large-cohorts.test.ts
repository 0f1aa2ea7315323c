import { existsSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MachineFault } from '../../../main/contract/errors'
import { minimise } from '../../../main/engine/learning/minimise'
import { Random } from '../../../main/engine/statistics/random'
import { readDatasetFile, writeDatasetFile } from '../../../main/formats/dataset-file'
import { readSpool } from '../../../main/jobs/read-spool'
import { stripChart } from '../../../main/report/figures/charts/points'
import { figure } from '../../../main/report/figures/panel'
import { svgOf } from '../../../main/report/markup'
import { withSpool } from '../../../main/services/spool'
import { TaskList } from '../../../main/services/tasks/task-list'
import { scratchFolder } from '../../support/scratch'

test('a dataset file gives back text and typed arrays of any length', async () => {
  const path = join(scratchFolder(), 'dataset')
  const piece = fc.oneof(
    fc.float64Array(),
    fc.int32Array(),
    fc.uint8Array(),
    fc.string({ unit: 'binary' }),
  )
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    await writeDatasetFile(path, { pieces, note: 'two\nlines' })
    expect(await readDatasetFile(path)).toEqual({ pieces, note: 'two\nlines' })
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test('results put in a spool at once come back whole, and it does not outlast the work', async () => {
  const path = join(scratchFolder(), 'values')
  const exams = [[1, 2, 3], [], [NaN, 5]].map((own) => Float64Array.from(own))
  await withSpool(path, async (put) => {
    const spans = await Promise.all(exams.map(put))
    const readAll = () => readSpool(path, (read) => spans.map((own) => new Float64Array(read(own))))
    expect(readAll()).toEqual(exams)
    truncateSync(path, 39)
    expect(readAll).toThrow(MachineFault)
  })
  expect(existsSync(path)).toBe(false)
  await expect(withSpool(join(path, 'absent'), async () => {})).rejects.toThrow(MachineFault)
})

test('a thinned chart shows each group and its extremes, though the groups alternate', () => {
  const data = Array.from({ length: 2000 }, (_, n) => ({
    name: String(n),
    patient: '',
    group: n % 2,
    value: n,
  }))
  const frame = { y: { label: '', domain: [0, 2000] }, groups: ['A', 'B'], width: 300, title: '' }
  const svg = svgOf(figure({ title: '' }, (canvas) => stripChart(canvas, frame, data)))
  const shown = [...svg.matchAll(/data-patient="(\d+)"/g)].map(([, n]) => Number(n))
  expect([0, 1].map((group) => shown.filter((n) => n % 2 === group).length)).toEqual([301, 301])
  expect(shown).toEqual(expect.arrayContaining([0, 1, 1998, 1999]))
})

test('a note for each of thousands of exams is kept, and not announced for each', async () => {
  const tasks = new TaskList()
  let announcements = 0
  tasks.subscribe(() => announcements++)
  const notes = Array.from({ length: 2000 }, (_, n) => `Check ${n}`)
  await tasks.track('Running', async ({ note }) => [...notes, ...notes].forEach((own) => note(own)))
  expect(tasks.list()[0].notes).toEqual(notes)
  expect(announcements).toBeLessThan(110)
})

test('a fit to many rows ends once rounding hides its gains', () => {
  const random = new Random(1)
  const values = Array.from({ length: 5000 }, () => random.normal())
  const meanOf = (term) => values.reduce((total, value) => total + term(value), 0) / values.length
  let calls = 0
  const loss = ([at], gradient) => {
    calls++
    gradient[0] = meanOf((value) => Math.exp(at) - Math.exp(value))
    return meanOf((value) => Math.exp(at) - at * Math.exp(value))
  }
  const [best] = minimise(loss, Float64Array.of(0), 500, 0)
  expect(best).toBeCloseTo(Math.log(meanOf(Math.exp)), 6)
  expect(calls).toBeLessThan(200)
})
