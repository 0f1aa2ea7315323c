import type { Alignment, Route } from '../../contract/jobs/preprocessing'
import type {
  PreprocessingSettings,
  RigidEngine,
  SourceExam,
  SourceScan,
  TransformKind,
} from '../../contract/preprocessing'
import { chooseReference, reversed, scanOf } from '../../rules/choose-scans'
import type { Steps } from './steps'

export type RouteTo = (scan: SourceScan) => Promise<Route>

const kindNames = { rigid: 'rigid', affine: 'affine', bspline: 'B-spline' }

function describe(
  { outcome, transform }: Alignment,
  asked: TransformKind,
  rigidEngine: RigidEngine,
  fixed: string,
): string {
  if (outcome === 'moved') {
    // A scan that lacks part of the brain is moved rigidly, whatever was asked for.
    const kind = transform.every((step) => step.kind === 'rigid') ? 'rigid' : asked
    const engine = kind === 'rigid' ? rigidEngine : 'elastix'
    return `registered to ${fixed} (${kindNames[kind]}, mutual information, ${engine})`
  }
  return outcome === 'still'
    ? `found to be aligned with ${fixed} already, and not moved`
    : `not registered, as it shares its grid and its skull-stripped outline with ${fixed}`
}

/** Finds the way from the prepared grid to each scan, registering a scan when it is first asked for. */
export async function planRoutes(
  steps: Steps,
  exam: SourceExam,
  reference: SourceScan,
  { registration: { mode, transform, betweenExams }, compatibility }: PreprocessingSettings,
): Promise<RouteTo> {
  async function leg(
    fixed: SourceScan,
    moving: SourceScan,
    kind: TransformKind | null,
    fixedName: string,
  ): Promise<Route['legs'][number]> {
    const { sequence, adjustment = null } = moving
    const rigidEngine = moving.adjustedAfter ?? (compatibility ? 'elastix' : 'ITK')
    const scoreCount = steps.quality.length
    const found =
      kind &&
      (await steps.run(
        'preprocessing.align',
        { fixed: fixed.key, moving: moving.key },
        { kind, always: mode === 'always', rigidEngine },
        sequence,
      ))
    const done = found
      ? describe(found, kind, rigidEngine, fixedName)
      : `placed on ${fixedName} by its header`
    steps.notes.add(`${sequence} was ${done}.`)
    const own = { fixedGrid: fixed.grid, transform: found?.transform ?? [], adjustment }
    if (adjustment) {
      steps.notes.add(`The position of ${sequence} was corrected by hand.`)
      // The automatic score is of a position that the scan no longer has.
      steps.quality.splice(scoreCount)
      const volumes = { fixed: fixed.key, moving: moving.key }
      const route = { grid: fixed.grid, legs: [own] }
      await steps.run('preprocessing.scoreCorrection', volumes, { route }, sequence)
    }
    return own
  }

  // The viewer corrects scans against the exam's usual reference, whichever a study chooses.
  const sequences = exam.scans.map(({ sequence }) => sequence)
  const usual = chooseReference(exam, sequences, undefined)

  async function legsTo(scan: SourceScan): Promise<Route['legs']> {
    const from = (
      fixed: SourceScan,
      moving: SourceScan,
      kind = transform,
    ): ReturnType<typeof leg> =>
      leg(
        fixed,
        moving,
        mode === 'never' ? null : moving.frames > 1 ? 'rigid' : kind,
        fixed.sequence,
      )
    if (usual === reference || !(reference.adjustment ?? scan.adjustment))
      return [await from(reference, scan)]
    const back = reversed(
      await from(usual, reference, transform === 'bspline' ? 'affine' : transform),
    )
    return scan === usual ? [back] : [back, await from(usual, scan)]
  }

  let toReference: Route = { grid: reference.grid, legs: [] }
  if (exam.baseline && betweenExams !== 'none') {
    const first = scanOf(exam.baseline, reference.sequence)
    if (first.key !== reference.key) {
      const name = `the first exam's ${first.sequence}`
      const moving = usual === reference ? reference : { ...reference, adjustment: null }
      toReference = { grid: first.grid, legs: [await leg(first, moving, betweenExams, name)] }
    }
  }

  const routes = new Map([[reference, toReference]])
  return async (scan) => {
    const known = routes.get(scan)
    if (known) return known
    const route = { grid: toReference.grid, legs: [...toReference.legs, ...(await legsTo(scan))] }
    routes.set(scan, route)
    return route
  }
}
