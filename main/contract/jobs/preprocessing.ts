import type { Midline } from '../../engine/brain/midline'
import type { BiasField } from '../../engine/intensity/bias-field'
import type { Route } from '../../engine/registration/route'
import type { Transform } from '../../engine/registration/transform'
import type { N4Settings, QualityScore, StrippingMethod, TransformKind } from '../preprocessing'

export type { BiasField, Route, Transform }

export interface StepInput<Paths, Params> {
  readonly paths: Paths
  readonly params: Params
  /** Where the step writes its volume, if it makes one. */
  readonly outputPath: string
  readonly resourcesPath: string
}

/** A score before it is told which sequence it is of. */
export type Finding = Omit<QualityScore, 'sequence'>

export interface StepResult {
  /** Whether there is a volume at `outputPath`. If not, the step's source serves as it is. */
  readonly written?: boolean
  readonly findings?: readonly Finding[]
}

type Step<Paths, Params, Result = unknown> = (
  input: StepInput<Paths, Params>,
) => Result & StepResult

export interface Alignment {
  readonly transform: Transform
  readonly outcome: 'moved' | 'same outline' | 'still'
}

export interface Motion {
  /** From the first frame to each frame. Empty where the series was left alone. */
  readonly transforms: readonly Transform[]
}

type Interpolator = 'linear' | 'cubic'

/** The cached steps of preparing an exam. Each result depends on its volumes and params alone. */
export interface PreparationSteps {
  'preprocessing.align': Step<
    { fixed: string; moving: string },
    { kind: TransformKind; always: boolean },
    Alignment
  >
  'preprocessing.findMotion': Step<{ series: string }, { always: boolean }, Motion>
  'preprocessing.findBrain': Step<
    { image: string },
    { method: StrippingMethod },
    { alreadyStripped: boolean }
  >
  'preprocessing.findBias': Step<
    { image: string; brain: string },
    { route: Route; n4: N4Settings; always: boolean },
    { field: BiasField | null }
  >
  'preprocessing.findMidline': Step<
    { image: string; brain: string; segmentation?: string },
    { route: Route },
    { midline: Midline }
  >
  'preprocessing.moveMask': Step<
    { mask: string },
    { route: Route; name: string },
    { notes: readonly string[] }
  >
  'preprocessing.keepTumour': Step<{ brain: string; segmentation?: string }, null>
  'preprocessing.moveScan': Step<
    { image: string; brain?: string },
    {
      route: Route
      interpolator: Interpolator
      field: BiasField | null
      strip: 'always' | 'auto' | 'never'
      standardisation: 'none' | 'zscore' | 'nyul'
    },
    { stripped: boolean; landmarks: readonly number[] | null }
  >
  'preprocessing.moveSeries': Step<
    { series: string },
    { route: Route; interpolator: Interpolator; motion: Motion }
  >
  'preprocessing.standardise': Step<
    { image: string },
    { from: readonly number[]; to: readonly number[] }
  >
  'preprocessing.measureCoverage': Step<{ image: string; segmentation: string }, { route: Route }>
}

export interface FileReport {
  readonly notes: readonly string[]
  readonly findings: readonly Finding[]
}

export interface PreprocessingJobs extends PreparationSteps {
  'preprocessing.registerFile': (input: {
    fixedPath: string
    movingPath: string
    outputPath: string
    transform: TransformKind
    mask?: { path: string; outputPath: string }
  }) => FileReport & { transform: Transform }
  'preprocessing.correctFile': (input: {
    imagePath: string
    outputPath: string
    maskPath?: string
    n4: N4Settings
  }) => FileReport
  'preprocessing.stripFile': (input: {
    imagePath: string
    outputPath: string
    brainPath?: string
    method: StrippingMethod
    resourcesPath: string
  }) => FileReport
}
