import type { RegionCurves } from '../engine/study/picture'
import type { Description } from './description'
import { modelFileName } from './model'
import { type RunAccount, runFiles } from './run'
import type { MaskCounts } from './segmenting'
import type { Recipe, Study } from './study'

/** One stage of the patient flow, from the source to the analysis. */
export interface FlowStage {
  readonly name: string
  readonly patients: number
  /** The patients excluded since the previous stage. */
  readonly excluded: readonly { readonly reason: string; readonly patients: number }[]
}

/** One axial slice in radiological convention. */
export interface Tile {
  readonly patient: string
  readonly caption: string
  /** A PNG, as base64. */
  readonly png: string
  /** The voxels across and down, which the outlines are measured in. */
  readonly size: readonly [number, number]
  readonly spacingMm: readonly [number, number]
  /** SVG paths. `region` is an index into the row's regions. */
  readonly outlines: readonly { readonly region: number; readonly path: string }[]
  /** Whether the outlines are filled too, which shows the inside of a ring from its outside. */
  readonly tinted?: boolean
}

export interface TileRow {
  readonly heading: string
  readonly regions: readonly string[]
  /** The responses at the two ends of the colour scale that its tiles share. */
  readonly scale: readonly [number, number] | null
  readonly tiles: readonly Tile[]
}

export type PlateKind =
  'regions' | 'tree-features' | 'descriptors' | 'gallery' | 'frequency' | 'quality'

/** The mean signal of each region of one dynamic series. */
export interface SignalCurves extends RegionCurves {
  readonly patient: string
  readonly caption: string
}

export interface Illustrations {
  readonly plates: readonly { readonly kind: PlateKind; readonly rows: readonly TileRow[] }[]
  readonly curves: readonly SignalCurves[]
}

/** For one measurement that keeps directions apart. */
export interface DirectionCorrelation {
  readonly name: string
  readonly directions: readonly string[]
  /** The number of features that the correlations are averaged over. */
  readonly features: number
  readonly correlations: readonly (readonly (number | null)[])[]
}

/** What a run of a study adds to the report of a table. */
export interface RunFacts extends Illustrations {
  readonly id: number
  readonly outcome: Study['outcome'] | null
  /** With the sequences that were chosen for this cohort. */
  readonly recipe: Recipe
  readonly replicates: Study['replicates']
  readonly featureTables: readonly string[]
  readonly account: RunAccount
  readonly masks?: MaskCounts
  /** The least and greatest spacing along each voxel axis of the source scans. */
  readonly voxels: readonly {
    readonly sequence: string
    readonly scans: number
    readonly spacingMm: readonly (readonly [number, number])[]
  }[]
  readonly directions: readonly DirectionCorrelation[]
  /** Distinct studies run on this cohort until then, this one included. */
  readonly configurations: number
}

/** The contents of report.json: with results.json, all that the report is written from. */
export interface ReportFacts {
  readonly format: 1
  readonly name: string
  readonly question: string
  /** The cohort's name, or the table's. */
  readonly source: string
  readonly synthetic: boolean
  /** The column or variable that is predicted, where one is. */
  readonly target: string | null
  readonly createdAt: string
  readonly versions: readonly (readonly [name: string, version: string])[]
  readonly hashes: readonly (readonly [name: string, hash: string])[]
  readonly notes: readonly string[]
  /** How the model file differs from the validated model, or null. */
  readonly modelNotice: string | null
  readonly flow: readonly FlowStage[]
  /** The table of the cohort, as text. */
  readonly characteristics: {
    readonly header: readonly string[]
    readonly rows: readonly (readonly string[])[]
  }
  /** How many feature values there were and were missing, and how many of the covariates' were missing. */
  readonly values: {
    readonly all: number
    readonly missing: number
    readonly missingCovariates: number
  }
  readonly run: RunFacts | null
  /** Set for a run with no outcome, which has no results.json. */
  readonly description?: Description
  /** Why the run was out of date when it was exported. */
  readonly outOfDate?: readonly string[]
}

/** Lists the figures and tables that were exported beside it. */
export const captionsFileName = 'captions.csv'

export const reportFiles = { facts: 'report.json', report: 'report.html' } as const

/**
 * In a run's workspace folder: the version of the report that is printed while the run is out of
 * date.
 */
export const outOfDateReportName = 'report-out-of-date.html'

/** What both a run and training on a table write into a folder of results. */
export const resultFileNames = [
  runFiles.results,
  runFiles.predictions,
  ...Object.values(reportFiles),
  modelFileName,
]
