import { groupBy } from '../../../rules/group-by'
import type { QualityScore } from '../../../contract/preprocessing'
import type { ReportFacts, RunFacts } from '../../../contract/report'
import { placeTitle } from '../../../engine/naming/places'
import { median } from '../../../engine/statistics/descriptive'
import { significant } from '../text'
import { type Table, tableIfAny } from './table'

const checks: Record<QualityScore['measure'], string> = {
  alignment: 'Alignment',
  atlasFit: 'Fit of the atlas',
  motion: 'Motion',
  brainVolume: 'Brain volume',
  tumourOutsideBrain: 'Tumour outside the brain',
  bias: 'Bias field',
  coverage: 'Coverage of the tumour',
}

function runTables({ account: { quality, failures }, voxels }: RunFacts): Table[] {
  const byConcern = quality.toSorted((a, b) => b.concern - a.concern)
  const range = ([low, high]: readonly [number, number]): string =>
    [...new Set([low, high].map(significant))].join('–')
  const nameOf = ({ measure, sequence }: QualityScore): string =>
    checks[measure] + (sequence ? `, ${placeTitle(sequence)}` : '')
  return [
    ...tableIfAny({
      id: 'scans',
      title: 'Source scans',
      caption: 'The range of voxel sizes along each voxel axis, before any resampling.',
      section: 'cohort',
      columns: [
        ['Sequence', 'text'],
        ['Scans', 'number'],
        ['Voxel size (mm)', 'text'],
      ],
      rows: voxels.map(({ sequence, scans, spacingMm }) => [
        placeTitle(sequence),
        scans,
        spacingMm.map(range).join(' × '),
      ]),
    }),
    ...tableIfAny({
      id: 'quality',
      title: 'Automatic checks',
      caption:
        'A concern of 0 is ideal, and one of 1 or more calls for review. No exam is excluded for its concern.',
      section: 'quality',
      columns: [
        ['Check', 'text'],
        ['Exams', 'number'],
        ['Median concern', 'score'],
        ['Greatest', 'score'],
        ['To review', 'number'],
      ],
      rows: [...groupBy(byConcern, nameOf)].map(([name, own]) => {
        const concerns = own.map(({ concern }) => concern)
        return [
          name,
          own.length,
          median(concerns),
          concerns[0],
          concerns.filter((concern) => concern >= 1).length,
        ]
      }),
    }),
    ...tableIfAny({
      id: 'exams-to-review',
      title: 'Exams to review',
      caption: 'Those that failed, and those with a concern of 1 or more.',
      section: 'quality',
      columns: [
        ['Exam', 'text'],
        ['Check', 'text'],
        ['Finding', 'text'],
        ['Concern', 'score'],
      ],
      rows: [
        ...failures.map(({ patient, reason }) => [patient, 'Failed', reason, null]),
        ...byConcern
          .filter(({ concern }) => concern >= 1)
          .map((own) => [own.subject, nameOf(own), own.summary, own.concern]),
      ],
    }),
  ]
}

export function factTables({ characteristics: { header, rows }, run }: ReportFacts): Table[] {
  const cohort: Table = {
    id: 'cohort',
    title: 'The patients analysed',
    caption:
      'Median (quartiles) or number (%). Each patient counts once, with the values of their first sample.',
    section: 'cohort',
    columns: header.map((name) => [name, 'text']),
    rows,
  }
  return [cohort, ...(run ? runTables(run) : [])]
}
