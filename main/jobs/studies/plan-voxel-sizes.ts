import { someOf } from '../../contract/messages'
import { chooseReference } from '../../rules/choose-scans'
import type { PlannedExam, RunPlan } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import { type FeatureSettings, featureSettings } from '../../engine/features/settings'
import { canonicalGrid } from '../../engine/image/orient'
import type { Grid } from '../../engine/image/volume'
import { median } from '../../engine/statistics/descriptive'
import type { MeasurementChoice } from '../../engine/study/measurement'
import { allSequences, type Part, partsOf } from '../../engine/study/protocol'
import { voxelSides } from './acquisition'
import type { Findings } from './findings'

/** Voxel sides that differ by less than this factor count as equal. */
const sameSideFactor = 1.02

/** The smallest common voxel side. Smaller voxels would only make a study slower. */
const finestMm = 0.5

/** The grids that a measurement's scans were acquired on, and those that they are registered to. */
function gridsRead(
  parts: readonly Part[],
  { preprocessing }: Recipe,
  exams: readonly PlannedExam[],
): Grid[][] {
  const names = [...parts.map(({ sequence }) => sequence), preprocessing.reference]
  const scans = exams.flatMap((exam) => exam.scans)
  return [...new Set(names)].map((name) =>
    scans.filter(({ sequence }) => sequence === name).map(({ grid }) => grid),
  )
}

function differ(sizesMm: readonly number[]): boolean {
  const sorted = Float64Array.from(sizesMm).sort()
  return sorted.length > 0 && sorted[sorted.length - 1] > sameSideFactor * sorted[0]
}

/** The isotropic voxel size to resample to, or null if the voxel sizes are already equal. */
function commonSideMm(bySequence: readonly Grid[][], withinSlices: boolean): number | null {
  const sides = bySequence.map((grids) => grids.map(voxelSides))
  const uneven = sides.some(
    (own) =>
      differ(own.map(({ pixelMm }) => pixelMm)) ||
      (!withinSlices && differ(own.map(({ sliceMm }) => sliceMm))),
  )
  if (!uneven) return null
  const sideMm = median(
    sides
      .flat()
      .map(({ pixelMm, sliceMm }) => (withinSlices ? pixelMm : Math.cbrt(pixelMm ** 2 * sliceMm))),
  )
  return Math.max(finestMm, Math.round(10 * sideMm) / 10)
}

/**
 * If voxel sizes differ between exams, sets a common size for each measurement that has none.
 * Texture depends on voxel size, so it would otherwise separate scanners and not tumours.
 */
export function setCommonVoxelSize(
  recipe: Recipe,
  exams: readonly PlannedExam[],
  resamples: boolean,
  { notes }: Findings,
): Recipe {
  const parts = partsOf({ ...recipe, shape: 'each-sequence' })
  const newNotes = new Set<string>()
  const settle = (choice: MeasurementChoice): MeasurementChoice => {
    const own = parts.filter((part) => part.choice === choice && part.sequence !== '')
    const features: FeatureSettings = choice.features ?? recipe.features
    if (own.length === 0 || features.resample || choice.field) return choice
    const spacingMm = commonSideMm(gridsRead(own, recipe, exams), choice.use === 'slices')
    if (spacingMm === null) return choice
    const uneven = `The voxels of ${someOf(own.map(({ sequence }) => sequence))} differ in size between exams, and texture depends on their size.`
    // A voxels measurement reads the scans as they are.
    if (!resamples || choice.use === 'voxels') {
      newNotes.add(`${uneven} They are measured as they are.`)
      return choice
    }
    newNotes.add(`${uneven} All are resampled to ${spacingMm} mm, as new patients will be.`)
    const { resample } = featureSettings.parse({ resample: { spacingMm } })
    return { ...choice, features: { ...features, resample } }
  }
  const measurements = recipe.measurements.map(settle)
  notes.push(...newNotes)
  return { ...recipe, measurements }
}

/**
 * The grids that a part is measured on: the series' grid, or else the grid of the exam's reference
 * scan.
 */
function gridsMeasured({ kind, sequence }: Part, recipe: Recipe, exam: PlannedExam): Grid[] {
  if (kind.reads === 'series')
    return exam.scans.filter((scan) => scan.sequence === sequence).map(({ grid }) => grid)
  const { reference, registration } = recipe.preprocessing
  const target = (registration.betweenExams !== 'none' && exam.baseline) || exam
  const has = (name: string): boolean => target.scans.some((scan) => scan.sequence === name)
  const named = reference !== undefined && has(reference) ? reference : undefined
  return [chooseReference(target, allSequences(recipe).filter(has), named).grid]
}

/**
 * A run's measurements, to store in its model. Each that was not resampled records its voxel size.
 */
export function withTrainedVoxels({ study, recipe, exams }: RunPlan): Recipe['measurements'] {
  const parts = partsOf({ ...recipe, shape: 'each-sequence' })
  return recipe.measurements.map((choice) => {
    const { resample } = choice.features ?? recipe.features
    if (!study.commonVoxelSize || resample || choice.field || choice.use === 'voxels') return choice
    const spacings = parts
      .filter((part) => part.choice === choice && part.sequence !== '')
      .flatMap((part) => exams.flatMap((exam) => gridsMeasured(part, recipe, exam)))
      .map((grid) => canonicalGrid(grid).spacingMm)
    const sides = [0, 1, 2].map((axis) => spacings.map((spacingMm) => spacingMm[axis]))
    const measured = choice.use === 'slices' ? sides.slice(0, 2) : sides
    if (spacings.length === 0 || measured.some(differ)) return choice
    const [x, y, z] = sides.map((own) => Number(median(own).toPrecision(4)))
    return { ...choice, trainedVoxelMm: [x, y, z] }
  })
}
