import { describe, expect, test } from 'vitest'
import { flowOf, plannedFlow } from '../../../main/report/facts/flow'
import { withSettings } from '../../support/messages'
import { grid, patient, planned } from '../../support/planned-cohort'

const graded = (options = () => ({})) =>
  [1, 2, 3, 4, 5].map((id) =>
    patient(id, { variables: { Grade: id < 3 ? 'II' : 'IV' }, ...options(id) }),
  )
const grade = { use: 'classes', variable: 'grade' }

const sixGraded = [...graded(), patient(6, { variables: { Grade: 'II' } })]

describe('a study says what the cohort lacks, and how to map it', () => {
  test.each([
    [{ sequences: ['t2'] }, /needs the sequence t2.*flair \(6\), t1ce \(6\).*\[sequenceNames]/],
    [{ optionalSequences: ['t1', 't2'] }, /\[sequences=flair,t1ce]/],
    [
      { outcome: { use: 'classes', variable: 'idh' } },
      /variable idh.*Grade, centre, age.*\[outcome=labels\]/,
    ],
    [{ outcome: { use: 'survival' } }, /needs survival/],
    [
      { outcome: { ...grade, classes: [{ name: 'low' }, { name: 'high' }] } },
      /has the values: II \(3\), IV \(3\)/,
    ],
    [
      { outcome: { use: 'labels', labels: ['necrosis', 'oedema'] } },
      /1 \(label 1\).*\[labels=brats]/,
    ],
    [{ labels: 'brats-2023' }, /They fit "brats"/],
    [{ covariates: ['kps'] }, /no variable kps/],
    [{ covariates: ['grade'] }, /is the outcome/],
    [
      { sequences: ['flair'], measurements: [{ use: 'frames', sequences: ['flair'] }] },
      /single volumes/,
    ],
  ])('%j', (study, message) => {
    const { problems } = planned({ outcome: grade, ...study }, sixGraded)
    expect(problems.map(withSettings)).toEqual([expect.stringMatching(message)])
  })
})

test('patients are left out with a reason', () => {
  const changes = { 1: { exclusion: 'Motion' }, 3: { sequences: ['t1ce'] }, 4: { variables: {} } }
  const { plan } = planned(
    { outcome: grade, sequences: ['flair'] },
    graded((id) => changes[id]),
  )
  expect(plan.exclusions).toEqual([
    { patient: 'P1', reason: 'Motion' },
    { patient: 'P4', reason: 'No value of Grade' },
    { patient: 'P3', reason: 'No flair scan' },
  ])
  expect(plan.cases.map(({ patient, label }) => [patient, plan.classes[label]])).toEqual([
    ['P2', 'II'],
    ['P5', 'IV'],
  ])
})

test('an optional sequence is used if most have it, and costs no patient', () => {
  const patients = graded((id) => ({ sequences: ['t1ce', ...(id > 1 ? ['flair'] : ['t2'])] }))
  const arms = [{ name: '{sequence}', features: ['{sequence}_*'] }]
  const study = {
    outcome: grade,
    sequences: ['t1ce'],
    optionalSequences: ['flair', 't2'],
    analysis: { arms },
  }
  const { plan } = planned(study, patients)
  expect(plan.cases).toHaveLength(5)
  expect(plan.analysis.arms.map(({ features }) => features)).toEqual([['t1ce_*'], ['flair_*']])
})

test("a sequence is found under the cohort's name for it", () => {
  const study = {
    outcome: grade,
    sequences: ['t1ce'],
    sequenceNames: [{ study: 't1ce', cohort: 'T1Gd' }],
  }
  const { plan } = planned(
    study,
    graded(() => ({ sequences: ['t1ce', 't1gd'] })),
  )
  expect(plan.exams[0].scans.find(({ sequence }) => sequence === 't1ce').key).toBe('t1gd1')
})

test('a patient gives a sample for each label that they have', () => {
  const study = { labels: 'brats', outcome: { use: 'labels', standsInFor: 'diagnosis' } }
  const { plan } = planned(
    study,
    graded((id) => (id === 1 ? { labels: [2] } : {})),
  )
  expect(plan.classes).toEqual(['necrosis', 'oedema', 'enhancing'])
  expect(plan.exams.slice(0, 2).map(({ sampleLabels }) => sampleLabels)).toEqual([[2], [1, 2, 4]])
  expect(plan.notes.at(-1)).toMatch(/stand in for the classes.*nothing about diagnosis/)
})

test('deltas over exams pair each later exam with the first', () => {
  const study = { outcome: grade, deltas: { over: 'exams', lists: [2] } }
  const { plan } = planned(
    study,
    graded((id) => ({ visits: id === 5 ? 1 : 2 })),
  )
  const [{ exam, baseline }] = plan.cases[1].readings
  expect([plan.exams[baseline].id, plan.exams[exam].id]).toEqual([20, 21])
  expect(plan.exclusions).toEqual([{ patient: 'P5', reason: 'No second exam' }])
})

test('voxels of different sizes get one size, unless the study chooses otherwise', () => {
  const patients = graded()
  const resamplingOf = (study) =>
    planned({ outcome: grade, sequences: ['flair'], ...study }, patients).plan.recipe
      .measurements[0].features?.resample
  expect(resamplingOf({})).toBeUndefined()
  patients.forEach(({ exams: [{ scans }] }, n) => {
    scans[0].summary = { grid: { ...grid, spacingMm: n ? [1, 8, 1] : [1, 1, 1] }, frames: 1 }
  })
  expect(resamplingOf({})).toMatchObject({ spacingMm: 2, interpolator: 'cubic' })
  expect(resamplingOf({ measurements: [{ use: 'slices' }] })).toBeUndefined()
  expect(resamplingOf({ features: { resample: { spacingMm: 1 } } })).toBeUndefined()
  expect(resamplingOf({ commonVoxelSize: false })).toBeUndefined()
})

test('the flow counts people, not their visits', () => {
  const known = [...Array.from({ length: 20 }, (_, n) => `P${n}_11`), 'P3_21']
  const patients = [...known, 'P4_21', 'P30_11', 'P30_21'].map((code, id) =>
    patient(id, {
      code,
      person: code.slice(0, -3),
      variables: known.includes(code) ? { Grade: id % 2 ? 'II' : 'IV' } : {},
    }),
  )
  const { plan } = planned({ outcome: grade }, patients)
  expect(plan.cases[3].patient).toBe('P3')
  const flow = flowOf({ cohort: { patients: 20 } }, plannedFlow(plan, 'main'), 20)
  expect(flow.map((stage) => stage.patients)).toEqual([21, 20, 20])
  expect(flow[1].excluded).toMatchObject([{ patients: 1 }])
})

test('one scan under two ids is one patient, whatever its masks', () => {
  const patients = graded()
  const copyOf = (id, source, mask) => {
    const own = patient(id, { variables: { Grade: 'IV' } })
    const [{ scans, segmentations }] = source.exams
    const exam = { ...own.exams[0], scans: scans.toReversed(), ...(mask && { segmentations }) }
    return { ...own, exams: [exam] }
  }
  const more = [copyOf(6, patients[2], true), copyOf(7, patients[3], false)]
  const { plan } = planned({ outcome: grade }, [...patients, ...more])
  expect(plan.cases.map((own) => own.patient)).toEqual(['P1', 'P2', 'P3', 'P4', 'P5', 'P3', 'P4'])
  expect(plan.cases[5].name).toBe('P6')
  expect(plan.notes.join()).toContain('stay in one fold: (P3, P6)')
})
