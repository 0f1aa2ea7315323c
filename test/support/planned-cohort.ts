import { identityDirection } from '../../main/engine/image/volume'
import { planRun } from '../../main/jobs/studies/plan-run'

export const grid = {
  size: [4, 4, 4],
  spacingMm: [1, 1, 1],
  originMm: [0, 0, 0],
  direction: identityDirection,
}

export function patient(
  id,
  {
    sequences = ['flair', 't1ce'],
    labels = [1, 2, 4],
    variables = {},
    visits = 1,
    days,
    ...rest
  } = {},
) {
  const clinical = {
    variables: new Map(Object.entries(variables)),
    survival: new Map(days ? [['overall', { days, event: true }]] : []),
  }
  const summary = {
    grid,
    labels: labels.map((value) => ({ value, name: `label ${value}`, layer: 0, voxelCount: 9 })),
  }
  const exams = Array.from({ length: visits }, (_, visit) => ({
    ...clinical,
    id: 10 * id + visit,
    name: `visit ${visit}`,
    scans: sequences.map((sequence) => ({
      sequence,
      key: sequence + id,
      summary: { grid, frames: 1 },
      tags: {},
    })),
    segmentations: [{ key: `mask${id}`, reader: '', sequence: null, summary }],
    brainMask: null,
  }))
  return { ...clinical, id, code: `P${id}`, person: `P${id}`, exclusion: null, exams, ...rest }
}

export function planned(study, patients, endpoints = []) {
  const variables = [
    { name: 'Grade', type: 'category' },
    { name: 'centre', type: 'category' },
    { name: 'age', type: 'number' },
  ]
  const cohort = { id: 1, name: 'main', parentId: null, variables, endpoints, patients }
  return planRun({ study, cohort, tables: [] })
}
