import type { CohortSettings } from '../../engine/synthetic/patient'

export type { CohortSettings }

export type Cells = Readonly<Record<string, string | number>>

/** Paths are relative to the cohort's folder. */
export interface WrittenExam {
  readonly exam: string
  /** By sequence. */
  readonly scans: Readonly<Record<string, string>>
  readonly truth: string
  readonly brain: string
  /** Whether the manifest is to give the true outline as the exam's mask. */
  readonly isOutlined: boolean
}

export interface WrittenPatient {
  readonly patient: string
  readonly site: string
  readonly exams: readonly WrittenExam[]
  readonly clinical: Cells
}

export interface DemoJobs {
  'demo.usualSize': (input: { template: string }) => number
  'demo.writePatient': (input: {
    settings: CohortSettings
    index: number
    folderPath: string
    resourcesPath: string
  }) => WrittenPatient
  'demo.writeTable': (input: { path: string; rows: readonly Cells[] }) => void
}
