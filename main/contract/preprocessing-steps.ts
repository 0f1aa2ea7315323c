import type { BiasField } from '../engine/intensity/bias-field'
import type { Landmarks } from '../engine/regions/definition'
import type { Route } from '../engine/registration/route'
import type { Transform } from '../engine/registration/transform'
import { adcSequence } from './cohort'
import {
  altersIntensities,
  type Compatibility,
  correctsBias,
  type N4Settings,
  type Needs,
  type PreprocessingSettings,
  type QualityScore,
  type RigidEngine,
  type Stripping,
  type TransformKind,
  usesNyul,
} from './preprocessing'

export interface StepInput<Paths, Params> {
  readonly paths: Paths
  readonly params: Params
  /** Where the step writes its volume, if it makes one. */
  readonly outputPath: string
  readonly resourcesPath: string
}

/** A quality score without its sequence. */
export type Finding = Omit<QualityScore, 'sequence'>

export interface StepResult {
  /** Whether there is a volume at `outputPath`. If not, the step's input is used unchanged. */
  readonly written?: boolean
  readonly findings?: readonly Finding[]
}

export interface Alignment {
  readonly transform: Transform
  readonly outcome: 'moved' | 'same outline' | 'still'
}

export interface Motion {
  /** From the first frame to each frame. Empty where the series was left alone. */
  readonly transforms: readonly Transform[]
}

/** What a study asks of preprocessing. */
export interface Request {
  readonly settings: PreprocessingSettings
  readonly needs: Needs
  /** Whether any of its sequences is a series over time. */
  readonly hasSeries: boolean
}

export interface StepEntry {
  /** Raise it when the step's output changes by more than rounding error. */
  readonly version: number
  /** For a step that has changed since release 0.1.0: its version when `compatibility` is set. */
  readonly firstVersion?: number
  /** Whether the step can change the features of a study with this request. */
  readonly affects: (request: Request) => boolean
}

interface Step<Paths, Params, Result> extends StepEntry {
  /** Never set: it only carries the types of the step's job. */
  readonly job?: (input: StepInput<Paths, Params>) => Result & StepResult
}

function step<Paths, Params, Result = unknown>(entry: StepEntry): Step<Paths, Params, Result> {
  return entry
}

interface LandmarkEntry<Name> {
  readonly finds: Name
  readonly version: number
  /** What the step reads besides the reference scan and the segmentation. */
  readonly reads?: 'brain' | 'firstExam'
}

/** A step that finds a landmark on the reference scan, for the regions and measurements that need it. */
function landmarkStep<Name extends keyof Landmarks>(
  entry: LandmarkEntry<Name>,
): LandmarkEntry<Name> &
  Step<
    { image: string; segmentation?: string; brain?: string; firstExam?: string },
    { route: Route },
    Required<Pick<Landmarks, Name>>
  > {
  return { ...entry, affects: ({ needs }) => Boolean(needs[entry.finds]) }
}

export const landmarkSteps = {
  'preprocessing.findMidline': landmarkStep({ finds: 'midline', version: 1, reads: 'brain' }),
  'preprocessing.fitToAtlas': landmarkStep({ finds: 'toAtlas', version: 2 }),
  'preprocessing.fitToFirstExam': landmarkStep({
    finds: 'toFirstExam',
    version: 4,
    reads: 'firstExam',
  }),
}

/** Only the landmarks of a prepared exam. */
export function landmarksOf(exam: Landmarks): Landmarks {
  return Object.fromEntries(Object.values(landmarkSteps).map(({ finds }) => [finds, exam[finds]]))
}

export function needsBrain(needs: Needs): boolean {
  return (
    Boolean(needs.brain) ||
    Object.values(landmarkSteps).some(({ finds, reads }) => reads === 'brain' && needs[finds])
  )
}

const always = (): boolean => true
const usesBrain = ({ settings, needs }: Request): boolean =>
  needsBrain(needs) || altersIntensities(settings)

type Interpolator = 'linear' | 'cubic'

/**
 * The cached steps of preparing an exam, by the names of their jobs. Each result depends on the
 * step's version, volumes and params alone.
 */
export const preparationSteps = {
  'preprocessing.align': step<
    { fixed: string; moving: string },
    { kind: TransformKind; always: boolean; rigidEngine: RigidEngine },
    Alignment
  >({
    version: 5,
    firstVersion: 2,
    affects: ({ settings: { registration } }) =>
      registration.mode !== 'never' || registration.betweenExams !== 'none',
  }),
  'preprocessing.findMotion': step<{ series: string }, { always: boolean }, Motion>({
    version: 3,
    affects: ({ settings, hasSeries }) => hasSeries && settings.motionCorrection !== 'never',
  }),
  'preprocessing.computeAdc': step<{ series: string }, { bValues: readonly number[] }>({
    version: 1,
    affects: ({ needs }) => [...needs.sequences, ...(needs.optional ?? [])].includes(adcSequence),
  }),
  'preprocessing.findBrain': step<{ image: string }, Stripping, { alreadyStripped: boolean }>({
    version: 3,
    firstVersion: 2,
    affects: usesBrain,
  }),
  'preprocessing.findBias': step<
    { image: string; brain: string },
    { route: Route; n4: N4Settings; always: boolean; compatibility: Compatibility },
    { field: BiasField | null }
  >({ version: 2, firstVersion: 1, affects: ({ settings }) => correctsBias(settings) }),
  'preprocessing.moveMask': step<
    { mask: string },
    { route: Route; name: string },
    { notes: readonly string[] }
  >({ version: 1, affects: always }),
  'preprocessing.keepTumour': step<{ brain: string; segmentation?: string }, null>({
    version: 1,
    affects: usesBrain,
  }),
  'preprocessing.moveScan': step<
    { image: string; brain?: string },
    {
      route: Route
      interpolator: Interpolator
      field: BiasField | null
      strip: 'always' | 'auto' | 'never'
      standardisation: 'none' | 'zscore' | 'nyul'
      compatibility: Compatibility
    },
    { stripped: boolean; landmarks: readonly number[] | null }
  >({ version: 3, firstVersion: 2, affects: always }),
  'preprocessing.moveSeries': step<
    { series: string },
    { route: Route; interpolator: Interpolator; motion: Motion }
  >({ version: 2, affects: ({ hasSeries }) => hasSeries }),
  // These two give only a quality score.
  'preprocessing.scoreCorrection': step<{ fixed: string; moving: string }, { route: Route }>({
    version: 1,
    affects: () => false,
  }),
  'preprocessing.measureCoverage': step<{ image: string; segmentation: string }, { route: Route }>({
    version: 1,
    affects: () => false,
  }),
  ...landmarkSteps,
}

/** Nyul's mapping is applied whenever a scan is read, which is quicker than storing its result. */
export const nyulStep: StepEntry = { version: 1, affects: ({ settings }) => usesNyul(settings) }

export type StepName = keyof typeof preparationSteps

export type PreparationSteps = {
  [Name in StepName]: NonNullable<(typeof preparationSteps)[Name]['job']>
}
