import { expect, test } from 'vitest'
import { levelsOf } from '../../../main/engine/cohort/categories'
import { classesFromSides } from '../../../main/engine/cohort/classes'
import { mergeCopies } from '../../../main/engine/cohort/near-copies'
import { findPeople } from '../../../main/engine/cohort/people'
import { rolesOf } from '../../../main/engine/cohort/roles'
import { range } from '../../../main/engine/learning/vectors'
import { Random } from '../../../main/engine/statistics/random'
import { visitsOfPeople } from '../../support/repeated-visits'

const countPeople = (ids, more = {}) => new Set(findPeople({ ids, ...more }).people).size
const twice = (name) => range(20).flatMap((n) => [name(n, 0), name(n, 1)])

test.each([
  [(n, v) => `P${n}-${['pre', 'post'][v]}`],
  [(n, v) => `BraTS-GLI-0000${n}-00${v}`],
  [(n, v) => `sub-${n}_ses-${v + 1}_T1w`],
  [(n, v) => `P${n}${'ab'[v]}`],
  [(n, v) => `UCSF-${n}${['', '_FU007d'][v]}`],
  [(n, v) => `${['preop', 'postop'][v]}_P${n}`],
  [(n, v) => `患者${n}_${['术前', '术后'][v]}`],
  [(n, v) => `P${n}_${1000 + 37 * n + 11 * v}`],
  [(n, v) => `P${n} 20${10 + v}-03-${10 + n}`],
])('ids such as these are the visits of 20 people (%#)', (name) => {
  expect(countPeople(twice(name))).toBe(20)
})

test.each([
  [(n, v) => `${'AB'[v]}-${n}`],
  [(n, v) => `S${v + 1}_${n}`],
  [(n, v) => `${'AB'[v]}_S${n}`],
  [(n, v) => `TCGA-0${n % 4}-${1000 + 2 * n + v}`],
  [(n, v) => `${2 * n + v}`],
  [(n, v) => `Site${n}-00${v + 1}`],
])('ids such as these are 40 patients (%#)', (name) => {
  expect(countPeople(twice(name))).toBe(40)
})

test.each(['participant_id', 'Patientennummer', 'ID paciente', '患者编号', 'Subject', 'MRN'])(
  'a column named %s is followed',
  (name) => {
    const columns = [{ name, labels: twice((n) => `k${n}`), isSecret: false }]
    expect(countPeople(range(40).map(String), { columns })).toBe(20)
  },
)

test('a tumour stage names no patient', () => {
  const columns = [{ name: 'pT', labels: twice((n) => `T${n % 4}`), isSecret: false }]
  expect(countPeople(range(40).map(String), { columns })).toBe(40)
})

const columnsOf = (count, valueOf, rows) =>
  range(count).map((j) => ({
    name: `x${j}`,
    role: 'feature',
    values: Float64Array.from(rows, (row) => valueOf(row, j)),
  }))

test('a column of any name is followed only where its rows are alike', () => {
  const random = new Random(1)
  const labels = twice((n) => `k${n}`)
  const peopleWith = (alike) => {
    const features = columnsOf(
      8,
      (row, j) => alike * new Random(`${row >> 1} ${j}`).normal() + random.normal(),
      range(40),
    )
    const columns = [{ name: 'zzz', labels, isSecret: true }]
    return countPeople(range(40).map(String), { columns, features })
  }
  expect([peopleWith(0), peopleWith(1.5)]).toEqual([40, 20])
})

function copiesIn(sizes, features, alike, seed) {
  const { who, columns } = visitsOfPeople(sizes, features, alike, seed)
  const found = mergeCopies(columns, range(who.length).map(String))
  const split = who.filter((person, row) => found[row] !== found[who.indexOf(person)]).length
  return { people: new Set(found).size, split }
}

test.each([
  ['pairs', Array(60).fill(2), 300, 0.5],
  ['threes', Array(40).fill(3), 60, 0.8],
  ['three pairs among singles', range(100).map((n) => (n < 3 ? 2 : 1)), 40, 0.98],
  ['seven pairs', Array(7).fill(2), 30, 0.99],
  ['few features', Array(60).fill(2), 10, 0.99],
])('near copies are found among %s', (_, sizes, features, alike) => {
  expect(copiesIn(sizes, features, alike, 1)).toEqual({ people: sizes.length, split: 0 })
})

test('strangers are not merged', () => {
  for (const seed of range(60)) {
    const [people, features] = [[16, 40, 150][seed % 3], [5, 10, 30, 200][seed % 4]]
    expect(copiesIn(Array(people).fill(1), features, 0, seed).people).toBe(people)
  }
})

test.each([
  ['a few skewed features', 3, (random) => Math.exp(2 * random.normal())],
  ['a rare class far from the rest', 30, (random, row) => (row < 5 ? 8 : 0) + random.normal()],
])('strangers are not merged by %s', (_, features, valueOf) => {
  for (const seed of range(30)) {
    const random = new Random(seed)
    const columns = columnsOf(features, (row) => valueOf(random, row), range(60))
    expect(new Set(mergeCopies(columns, range(60).map(String))).size).toBe(60)
  }
})

test('record numbers and follow-up are told by their names or their values', () => {
  const random = new Random(2)
  const make = (name, valueOf) => ({ name, values: Float64Array.from(range(80), valueOf) })
  const days = () => Math.ceil(-600 * Math.log(1 - random.uniform()))
  const cases = [
    ['zzz', () => 4_000_000 + random.integer(5_000_000), 'record number'],
    ['yyy', (n) => (37 * n) % 80, 'record number'],
    ['Fall-Nr', () => random.integer(999), 'record number'],
    ['f1', () => random.normal(), 'feature'],
    ['aika', days, 'follow-up'],
    ['kuollut', () => random.integer(2), 'follow-up'],
    ['Überleben (Monate)', () => 30 * random.uniform(), 'follow-up'],
    ['OS_days', days, 'follow-up'],
    ...['age_at_death', 'mortality', 'OStime', 'futime', 'surv_time', 'last contact'].map(
      (name) => [name, () => random.uniform(), 'follow-up'],
    ),
    ['event_observed', () => random.integer(2), 'follow-up'],
    ['xxx', (n) => (37 * n) % 53, 'record number'],
    ['Numéro', () => random.integer(999), 'record number'],
    ['pack_years', () => random.integer(40), 'feature'],
    ...range(20).map((j) => [`followup_x${j}`, () => random.normal(), 'feature']),
    ['original_glcm_Id', () => random.uniform(), 'feature'],
    ['time_to_peak', () => random.uniform(), 'feature'],
    ['Age in years', () => 20 + random.integer(60), 'feature'],
    ['sex', () => random.integer(2), 'feature'],
    ['VoxelVolume', days, 'feature'],
    ['brain_voxels', () => 1_100_000 + random.integer(500_000), 'feature'],
    ['MGMT status', () => random.integer(2), 'feature'],
  ]
  expect(rolesOf(cases.map(([name, valueOf]) => make(name, valueOf)))).toEqual(
    cases.map((own) => own[2]),
  )
})

test.each([
  'LGG,HGG',
  'low,high',
  'wildtype,mutant',
  'IDH-wt,IDH-mut',
  'Wildtype,Mutated',
  'unmethylated,methylated',
  'MGMT unmethylated,MGMT methylated',
  'no mutation,mutation',
  'nein,ja',
  'niedrig,hoch',
  '阴性,阳性',
  'non-codel,codel',
  'negative,positive',
  'no,yes',
  'pseudoprogression,progression',
  'necrosis,recurrence',
  'low,medium,high',
  'G2,G3,G10',
  '-,+,++',
])('a reader expects the order %s', (list) => {
  expect(levelsOf(list.split(',').reverse()).join()).toBe(list)
})

test('a value with a comma can be listed, and one that is left over forms the other class', () => {
  const values = ['Glioblastoma, IDH-wildtype', 'Astrocytoma', 'NOS']
  const sides = { positive: ['glioblastoma', 'IDH-wildtype'], negative: [], leaveOut: ['nos'] }
  expect(classesFromSides('', values, sides).map(({ name }) => name)).toEqual([
    values[1],
    values[0],
  ])
})
