import type { Study } from '../contract/study'

/** Listed here, since the study's schema would load the whole engine. */
const studyKeys: Record<keyof Study, true> = {
  name: true,
  question: true,
  seed: true,
  outcome: true,
  covariates: true,
  optionalCovariates: true,
  site: true,
  volume: true,
  featureTables: true,
  sequences: true,
  optionalSequences: true,
  quantitative: true,
  regions: true,
  features: true,
  measurements: true,
  shape: true,
  absentRegions: true,
  commonVoxelSize: true,
  deltas: true,
  sequenceNames: true,
  labels: true,
  segmenter: true,
  reader: true,
  exams: true,
  baselineVariable: true,
  preprocessing: true,
  replicates: true,
  analysis: true,
}

/** Whether a remedy's setting is a path in the study. */
export function isStudySetting(setting: string): boolean {
  return Object.hasOwn(studyKeys, setting.split('.')[0])
}
