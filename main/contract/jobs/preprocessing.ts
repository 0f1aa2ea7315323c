import type { MaskPlacement } from '../../engine/image/mask-grid'
import type { BiasField } from '../../engine/intensity/bias-field'
import type { Route } from '../../engine/registration/route'
import type { Transform } from '../../engine/registration/transform'
import type { N4Settings, StrippingMethod, TransformKind } from '../preprocessing'
import type { Alignment, Finding, PreparationSteps } from '../preprocessing-steps'

export type { Alignment, BiasField, Finding, PreparationSteps, Route, Transform }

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
    maskPlacement?: MaskPlacement
  }) => FileReport & { transform: Transform }
  'preprocessing.correctFile': (input: {
    imagePath: string
    outputPath: string
    maskPath?: string
    maskPlacement?: MaskPlacement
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
