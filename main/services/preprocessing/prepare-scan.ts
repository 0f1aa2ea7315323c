import type { BiasField, Route } from '../../contract/jobs/preprocessing'
import type { PreprocessingSettings, SourceScan } from '../../contract/preprocessing'
import type { Steps } from './steps'

/** A scan that is ready but for Nyul's mapping, which needs the whole cohort's landmarks. */
export interface StagedScan {
  readonly sequence: string
  readonly key: string
  readonly landmarks: readonly number[] | null
}

/** Brain masks on the prepared grid. */
export interface BrainKeys {
  /** Does not depend on the segmentation, so editing a tumour does not repeat N4. */
  readonly found: string
  readonly withTumour: string
  readonly byHand: boolean
}

export async function prepareSeries(
  steps: Steps,
  { sequence, key }: SourceScan,
  route: Route,
  { motionCorrection, registration: { interpolator } }: PreprocessingSettings,
): Promise<StagedScan> {
  const always = motionCorrection === 'always'
  const { transforms, findings } =
    motionCorrection === 'never'
      ? { transforms: [], findings: undefined }
      : await steps.run('preprocessing.findMotion', { series: key }, { always }, sequence)
  steps.notes.add(
    transforms.length > 0
      ? `The frames of ${sequence} were rigidly aligned with its first; its intensities were not altered.`
      : `${sequence} ${findings ? 'showed no motion to correct' : 'was not corrected for motion'}; its intensities were not altered.`,
  )
  const params = { route, interpolator, motion: { transforms } }
  const moved = await steps.run('preprocessing.moveSeries', { series: key }, params)
  return { sequence, key: moved.key ?? key, landmarks: null }
}

async function findBias(
  steps: Steps,
  { sequence, key }: SourceScan,
  route: Route,
  { biasCorrection: { mode, ...n4 }, compatibility }: PreprocessingSettings,
  brain: BrainKeys | null,
): Promise<BiasField | null> {
  if (mode === 'never' || !brain) return null
  const { field } = await steps.run(
    'preprocessing.findBias',
    { image: key, brain: brain.found },
    { route, n4, always: mode === 'always', compatibility },
    sequence,
  )
  steps.notes.add(
    field
      ? `${sequence} was bias-corrected by N4 within the brain (${n4.shrinkToMm} mm, ${n4.levels} levels of up to ${n4.iterations} iterations).`
      : `${sequence} was not bias-corrected, as it arrived skull-stripped.`,
  )
  return field
}

/** The series is registered by its first volume, and the map follows it. */
async function withAdcComputed(steps: Steps, scan: SourceScan): Promise<SourceScan> {
  const { sequence, key, bValues } = scan
  if (!bValues) return scan
  const computed = await steps.run('preprocessing.computeAdc', { series: key }, { bValues })
  steps.notes.add(`${sequence} was computed from a diffusion series, in 10⁻⁶ mm²/s.`)
  return { ...scan, key: String(computed.key) }
}

export async function prepareScan(
  steps: Steps,
  source: SourceScan,
  route: Route,
  settings: PreprocessingSettings,
  brain: BrainKeys | null,
): Promise<StagedScan> {
  const scan = await withAdcComputed(steps, source)
  const { sequence, key } = scan
  const { skullStripping, standardisation, registration, compatibility } = settings
  const field = await findBias(steps, scan, route, settings, brain)
  const strip = skullStripping.mode === 'auto' && brain?.byHand ? 'always' : skullStripping.mode
  const usesBrain = strip !== 'never' || standardisation !== 'none'
  const moved = await steps.run(
    'preprocessing.moveScan',
    { image: key, brain: usesBrain ? brain?.withTumour : undefined },
    {
      route,
      interpolator: registration.interpolator,
      field,
      strip,
      standardisation,
      compatibility,
    },
  )
  if (strip !== 'never') {
    steps.notes.add(`${sequence} ${moved.stripped ? 'was' : 'arrived'} skull-stripped.`)
  }
  if (standardisation === 'zscore') steps.notes.add(`${sequence} was z-scored within the brain.`)
  return { sequence, key: moved.key ?? key, landmarks: moved.landmarks }
}
