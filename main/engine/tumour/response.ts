import { pointsOf } from '../image/points'
import { type Linear, movePoints } from '../registration/transform'
import { sum } from '../statistics/descriptive'
import { axialDiameters, type Diameters, productMm2 } from './diameters'
import type { Lesion } from './lesions'

// The measurement thresholds of RANO 2.0: Wen et al., Journal of Clinical Oncology 41(33), 2023.

/** A lesion at one visit, as plain data. */
export interface VisitLesion extends Diameters {
  readonly volumeMl: number
  /** How many axial slices it is seen on. */
  readonly slices: number
  /** The cells that the lesion touches, in a lattice over the patient's first exam. */
  readonly cells: readonly number[]
}

export interface Visit {
  readonly lesions: readonly VisitLesion[]
  /** The volume of the whole region, including pieces too small to count as lesions. */
  readonly volumeMl: number
}

/** Lesions at two visits are the same lesion if they touch a common cell of this size. */
const cellMm = 4
const cellsAcross = 4096

export function toVisitLesion({ mask, volumeMl }: Lesion, toFirstExam: Linear): VisitLesion {
  const points = pointsOf(mask)
  movePoints(toFirstExam, points)
  const cells = new Set<number>()
  const cellAt = (at: number): number => Math.floor(points[at] / cellMm)
  for (let at = 0; at < points.length; at += 3)
    cells.add(cellAt(at) + cellsAcross * (cellAt(at + 1) + cellsAcross * cellAt(at + 2)))
  return { volumeMl, ...axialDiameters(mask), cells: [...cells] }
}

const [measurableMm, clearGrowthMm, maxTargets] = [10, 5, 3]

export const isMeasurable = ({ perpendicularMm, slices }: VisitLesion): boolean =>
  perpendicularMm >= measurableMm && slices >= 2

/** Each threshold is a change in percent. A minor response is for non-enhancing disease only. */
const criteria = {
  volume: {
    sizeOf: ({ volumeMl }: VisitLesion) => volumeMl,
    progression: 40,
    partial: -65,
    minor: -40,
  },
  diameters: { sizeOf: productMm2, progression: 25, partial: -50, minor: -25 },
}
export type Criterion = keyof typeof criteria

export const thresholdsOf = (criterion: Criterion): { progression: number; partial: number } =>
  criteria[criterion]

export const categories = ['baseline', 'CR', 'PR', 'MR', 'SD', 'PD'] as const
export type Category = (typeof categories)[number]

/** One lesion over time: its pieces at each visit so far. Lesions that merge count as one. */
type LesionTrack = VisitLesion[][]

function tracksOf(visits: readonly Visit[]): LesionTrack[] {
  let tracks: LesionTrack[] = []
  visits.forEach(({ lesions }, visit) => {
    for (const lesion of lesions) {
      const cells = new Set(lesion.cells)
      const met = tracks.filter((track) =>
        track
          .slice(0, visit)
          .flat()
          .some((earlier) => earlier.cells.some((cell) => cells.has(cell))),
      )
      const joined = visits.map((_, n) => met.flatMap((track) => track[n]))
      joined[visit].push(lesion)
      tracks = [...tracks.filter((track) => !met.includes(track)), joined]
    }
  })
  return tracks
}

/** Rounded, so that a change of exactly a threshold is not lost to floating point. */
function percentChange(now: number, before: number): number | null {
  return before > 0 ? Math.round(1e9 * 100 * (now / before - 1)) / 1e9 : null
}

export interface Assessment {
  /** The sum over the target lesions, and over any others that have clearly progressed. */
  readonly size: number
  readonly fromBaselinePercent: number | null
  readonly fromNadirPercent: number | null
  readonly category: Category
}

function assess(
  visits: readonly Visit[],
  tracks: readonly LesionTrack[],
  criterion: Criterion,
  hasMinorResponse: boolean,
): Assessment {
  const { sizeOf, progression, partial, minor } = criteria[criterion]
  const now = visits.length - 1
  const sizeAt = (selected: readonly LesionTrack[], visit: number): number =>
    sum(selected.flatMap((track) => track[visit]).map(sizeOf))
  const nadirOf = (selected: readonly LesionTrack[]): number =>
    Math.min(...visits.slice(0, now).map((_, visit) => sizeAt(selected, visit)))
  const chosen = visits[0].lesions
    .filter(isMeasurable)
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, maxTargets)
  const targets = tracks.filter(([first]) => first.some((lesion) => chosen.includes(lesion)))
  if (now === 0) {
    const change = targets.length > 0 ? 0 : null
    const size = sizeAt(targets, 0)
    return { size, fromBaselinePercent: change, fromNadirPercent: change, category: 'baseline' }
  }

  const isMeasurableNow = (track: LesionTrack): boolean => track[now].some(isMeasurable)
  const hasProgressed = (track: LesionTrack): boolean => {
    if (!isMeasurableNow(track)) return false
    if (track[0].some(isMeasurable))
      return (percentChange(sizeAt([track], now), nadirOf([track])) ?? Infinity) >= progression
    const grewBy = (name: keyof Diameters): number => {
      const byVisit = track.map((pieces) => Math.max(0, ...pieces.map((piece) => piece[name])))
      return byVisit[now] - Math.min(...byVisit.slice(0, now))
    }
    return Math.min(grewBy('longestMm'), grewBy('perpendicularMm')) >= clearGrowthMm
  }
  const fresh = tracks.filter((track) => track[0].length === 0 && track[now].length > 0)
  const progressed = tracks.filter(
    (track) => track[0].length > 0 && !targets.includes(track) && hasProgressed(track),
  )
  const counted = [...targets, ...progressed]
  const size = sizeAt(counted, now)
  // Only lesions that were measurable at baseline add their earlier size to the comparison. For the
  // others, the whole size counts as growth.
  const compared = counted.filter(([first]) => first.some(isMeasurable))
  const fromBaselinePercent = percentChange(size, sizeAt(compared, 0))
  const fromNadirPercent = percentChange(size, nadirOf(compared))

  function categoryOf(): Category {
    if (fresh.some(isMeasurableNow)) return 'PD'
    if (counted.some(isMeasurableNow) && (fromNadirPercent ?? Infinity) >= progression) return 'PD'
    // The best category is stable disease if nothing was measurable at baseline, or if any lesion
    // is new or has progressed.
    if (fromBaselinePercent === null || fresh.length + progressed.length > 0) return 'SD'
    if (visits[now].volumeMl === 0) return 'CR'
    // After a complete response, any tumour is new, so it is never a partial response.
    if (visits.some(({ volumeMl }) => volumeMl === 0)) return 'SD'
    if (fromBaselinePercent <= partial) return 'PR'
    return hasMinorResponse && fromBaselinePercent <= minor ? 'MR' : 'SD'
  }
  return { size, fromBaselinePercent, fromNadirPercent, category: categoryOf() }
}

export interface Response extends Readonly<Record<Criterion, Assessment>> {
  /** The number of lesions that no earlier visit showed. */
  readonly newLesions: number
}

/**
 * Assesses a patient's visits, which must be in order with the baseline first. Each assessment
 * ignores later visits.
 */
export function responsesOf(visits: readonly Visit[], hasMinorResponse: boolean): Response[] {
  return visits.map((_, now) => {
    const soFar = visits.slice(0, now + 1)
    const tracks = tracksOf(soFar)
    const isNew = (track: LesionTrack): boolean =>
      track.slice(0, now).every(({ length }) => length === 0)
    return {
      newLesions: now === 0 ? 0 : tracks.filter(isNew).length,
      volume: assess(soFar, tracks, 'volume', hasMinorResponse),
      diameters: assess(soFar, tracks, 'diameters', hasMinorResponse),
    }
  })
}
