import fc from 'fast-check'
import { expect, it } from 'vitest'
import { countedNoteText, countNotes } from '../../../main/rules/exam-notes'
import { aboutRegion, mergeNotes } from '../../../main/engine/merge-notes'
import { foldWarnings } from '../../../main/engine/validation/summary/fold-warnings'

it('gives one line with a range for a note that differs from fold to fold', () => {
  const folds = [12, 9, 100, 9].map((count) => ({
    notes: [`${count} of 200 features were robust (ICC ≥ 0.75).`],
  }))
  const sites = ['A', 'B'].map((site) => ({
    notes: [`The site "${site}" has one training patient.`],
  }))
  expect(foldWarnings([...sites, ...folds])).toEqual([
    'In 4 of 6 folds: 9–100 of 200 features were robust (ICC ≥ 0.75).',
    'In 2 of 6 folds: The site "A" or "B" has one training patient.',
  ])
})

it('names the exams of a note, and keeps regions and sequences apart', () => {
  const moved = (sequence, mm) => `${sequence} was moved by ${mm} mm.`
  const notes = countNotes([
    { subject: 'P1', notes: [moved('t1', 1.5), moved('t2', 3), 'The region "ring 1" is empty.'] },
    { subject: 'P2', notes: [moved('t1', 0.25), 'The region "ring 2" is empty.'] },
  ])
  expect(notes.map((note) => countedNoteText(note, 2))).toEqual([
    't1 was moved by 0.25–1.5 mm (2 of 2 exams).',
    't2 was moved by 3 mm (1 of 2 exams: P1).',
    'The region "ring 1" is empty (1 of 2 exams: P1).',
    'The region "ring 2" is empty (1 of 2 exams: P2).',
  ])
})

it('gives one line for the regions of which the same exams were told the same', () => {
  const empty = (...regions) => regions.map((region) => aboutRegion(region, 'it is empty.'))
  const notes = countNotes([
    { subject: 'P1', notes: empty('rim', 'core', 'ring') },
    { subject: 'P2', notes: empty('core') },
  ])
  expect(notes.map((note) => countedNoteText(note, 2))).toEqual([
    'Regions "rim", "ring": it is empty (1 of 2 exams: P1).',
    'Region "core": it is empty (2 of 2 exams).',
  ])
})

it('leaves any single note as it is', () => {
  const note = fc.string({ unit: fc.constantFrom(...'a1 2."-t') })
  fc.assert(
    fc.property(note, (text) => {
      expect(mergeNotes([[text], [text]])).toEqual([{ text, sources: [0, 1] }])
    }),
    { seed: 1 },
  )
})
