import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { studySettings } from '../../../main/contract/study'
import { featureColumnsOf } from '../../../main/engine/study/columns'
import { syntheticTemplates } from '../../../main/engine/synthetic/cohorts'
import { readStudy, writeStudy } from '../../../main/formats/study-file'
import { scratchFolder } from '../../support/scratch'

const folder = join(import.meta.dirname, '../../../resources/templates')
const ids = readdirSync(folder).map((name) => name.replace('.yaml', ''))
const template = (id) => readStudy(join(folder, `${id}.yaml`))
const namesOf = async (id) => featureColumnsOf(await template(id)).map(({ name }) => name)

test.each(ids)('%s survives saving, and has a synthetic cohort', async (id) => {
  const study = await template(id)
  const path = join(scratchFolder(), 'study.yaml')
  await writeStudy(path, study)
  expect(await readStudy(path)).toEqual(study)
  expect(studySettings.parse(JSON.parse(JSON.stringify(study)))).toEqual(study)
  expect(study.name).toBe(id)
  expect(syntheticTemplates).toContain(id)
})

test("gbm-survival has the thesis's 700 texture features under its names", async () => {
  const images = ['raw', 'localent', 'localstd', ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `mr${n}`)]
  const values = [
    ...images.flatMap((image) =>
      ['mean', 'std', 'entropy'].map((statistic) => `${image}-${statistic}`),
    ),
    'glcm-eng',
    'glcm-cont',
  ]
  const places = `brain inner brain&notum border outer rim rim&outer ipsirim ipsirim&outer contrarim
    ipsibrain ipsibrain&notum contrabrain inner-vs-outer inner-vs-brain&notum brain-vs-brain&notum
    ipsibrain-vs-contrabrain ipsibrain&notum-vs-contrabrain ipsirim&outer-vs-contrarim ipsirim-vs-contrarim`
  const texture = places.split(/\s+/).flatMap((place) => values.map((value) => `${value}-${place}`))
  expect(texture).toHaveLength(700)
  expect((await namesOf('gbm-survival')).sort()).toEqual(
    [...texture, 'volume', 'maxdiam', 'across-midline'].sort(),
  )
})

test.each([
  ['gbm-phenotypes', 96],
  ['necrosis-vs-recurrence', 120],
])('%s has %i features a sequence', async (id, count) => {
  const names = await namesOf(id)
  for (const sequence of ['t1ce', 'flair']) {
    expect(names.filter((name) => name.startsWith(`${sequence}_`))).toHaveLength(count)
  }
})

test.each([
  [{ sequence: ['t1'] }, /sequence/],
  [
    { measurements: [{ use: 'volume', regions: ['rim'] }] },
    /"rim" is not among the extracted regions/,
  ],
  [{ deltas: { lists: [1, 2] } }, /need a frames measurement/],
  [{ deltas: { over: 'exams' } }, /need a normal region/],
  [{ measurements: [{ use: 'frames' }, { use: 'voxels' }] }, /not both/],
])('the study %j is refused', (study, message) => {
  expect(studySettings.safeParse(study).error.issues[0].message).toMatch(message)
})
