import { pointsOf } from '../image/points'
import { type Linear, movePoints } from '../registration/transform'
import { sum } from '../statistics/descriptive'
import { axialDiameters, type Diameters, productMm2 } from './diameters'
import type { Lesion } from './lesions'

// The measurement thresholds of RANO 2.0: Wen et al., Journal of Clinical Oncology 41(33), 2023.

/** A lesion at one visit, as plain data. */
export interface SeenLesion extends Diameters {
  readonly volumeMl: number
  /** How many axial slices it is seen on. */
  readonly slices: number
  /** The cells of a lattice over the patient's first exam that it reaches into. */
  readonly cells: readonly number[]
}

export interface Visit {
  readonly lesions: readonly SeenLesion[]
  /** Of the whole region, pieces too small to count as lesions included. */
  readonly volumeMl: number
}

/** Lesions of two visits are the same if they reach into one cell of this size. */
const cellMm = 4
const cellsAcross = 4096

export function seenLesion({ mask, volumeMl }: Lesion, toFirstExam: Linear): SeenLesion {
  const points = pointsOf(mask)
  movePoints(toFirstExam, points)
  const cells = new Set<number>()
  const cellAt = (at: number): number => Math.floor(points[at] / cellMm)
  for (let at = 0; at < points.length; at += 3)
    cells.add(cellAt(at) + cellsAcross * (cellAt(at + 1) + cellsAcross * cellAt(at + 2)))
  return { volumeMl, ...axialDiameters(mask), cells: [...cells] }
}

const [measurableMm, clearGrowthMm, mostTargets] = [10, 5, 3]

export const isMeasurable = ({ perpendicularMm, slices }: SeenLesion): boolean =>
  perpendicularMm >= measurableMm && slices >= 2

/** Each threshold is a change in percent. A minor response is for non-enhancing disease only. */
const yardsticks = {
  volume: {
    sizeOf: ({ volumeMl }: SeenLesion) => volumeMl,
    progression: 40,
    partial: -65,
    minor: -40,
  },
  diameters: { sizeOf: productMm2, progression: 25, partial: -50, minor: -25 },
}
export type Yardstick = keyof typeof yardsticks

export const thresholdsOf = (yardstick: Yardstick): { progression: number; partial: number } =>
  yardsticks[yardstick]

export const categories = ['baseline', 'CR', 'PR', 'MR', 'SD', 'PD'] as const
export type Category = (typeof categories)[number]

/** One lesion over time: for each visit so far, its pieces. Lesions that have merged are one. */
type Course = SeenLesion[][]

function coursesOf(visits: readonly Visit[]): Course[] {
  let courses: Course[] = []
  visits.forEach(({ lesions }, visit) => {
    for (const lesion of lesions) {
      const cells = new Set(lesion.cells)
      const met = courses.filter((course) =>
        course
          .slice(0, visit)
          .flat()
          .some((earlier) => earlier.cells.some((cell) => cells.has(cell))),
      )
      const joined = visits.map((_, n) => met.flatMap((course) => course[n]))
      joined[visit].push(lesion)
      courses = [...courses.filter((course) => !met.includes(course)), joined]
    }
  })
  return courses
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
  courses: readonly Course[],
  yardstick: Yardstick,
  hasMinorResponse: boolean,
): Assessment {
  const { sizeOf, progression, partial, minor } = yardsticks[yardstick]
  const now = visits.length - 1
  const sizeAt = (own: readonly Course[], visit: number): number =>
    sum(own.flatMap((course) => course[visit]).map(sizeOf))
  const nadirOf = (own: readonly Course[]): number =>
    Math.min(...visits.slice(0, now).map((_, visit) => sizeAt(own, visit)))
  const chosen = visits[0].lesions
    .filter(isMeasurable)
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, mostTargets)
  const targets = courses.filter(([first]) => first.some((lesion) => chosen.includes(lesion)))
  if (now === 0) {
    const change = targets.length > 0 ? 0 : null
    const size = sizeAt(targets, 0)
    return { size, fromBaselinePercent: change, fromNadirPercent: change, category: 'baseline' }
  }

  const isMeasurableNow = (course: Course): boolean => course[now].some(isMeasurable)
  const hasProgressed = (course: Course): boolean => {
    if (!isMeasurableNow(course)) return false
    if (course[0].some(isMeasurable))
      return (percentChange(sizeAt([course], now), nadirOf([course])) ?? Infinity) >= progression
    const grewBy = (name: keyof Diameters): number => {
      const byVisit = course.map((pieces) => Math.max(0, ...pieces.map((piece) => piece[name])))
      return byVisit[now] - Math.min(...byVisit.slice(0, now))
    }
    return Math.min(grewBy('longestMm'), grewBy('perpendicularMm')) >= clearGrowthMm
  }
  const fresh = courses.filter((course) => course[0].length === 0 && course[now].length > 0)
  const progressed = courses.filter(
    (course) => course[0].length > 0 && !targets.includes(course) && hasProgressed(course),
  )
  const counted = [...targets, ...progressed]
  const size = sizeAt(counted, now)
  // A lesion that was measurable brings its earlier size to the comparison. One that was not is all growth.
  const compared = counted.filter(([first]) => first.some(isMeasurable))
  const fromBaselinePercent = percentChange(size, sizeAt(compared, 0))
  const fromNadirPercent = percentChange(size, nadirOf(compared))

  function categoryOf(): Category {
    if (fresh.some(isMeasurableNow)) return 'PD'
    if (counted.some(isMeasurableNow) && (fromNadirPercent ?? Infinity) >= progression) return 'PD'
    // With nothing measurable at the baseline, stable disease is the best that can be said.
    if (fromBaselinePercent === null || fresh.length + progressed.length > 0) return 'SD'
    if (visits[now].volumeMl === 0) return 'CR'
    // What comes back after a complete response is new, however small.
    if (visits.some(({ volumeMl }) => volumeMl === 0)) return 'SD'
    if (fromBaselinePercent <= partial) return 'PR'
    return hasMinorResponse && fromBaselinePercent <= minor ? 'MR' : 'SD'
  }
  return { size, fromBaselinePercent, fromNadirPercent, category: categoryOf() }
}

export interface Response extends Readonly<Record<Yardstick, Assessment>> {
  /** Those that no earlier visit showed. */
  readonly newLesions: number
}

/** A patient's visits in order, the baseline first. Each is judged by those up to it alone. */
export function responsesOf(visits: readonly Visit[], hasMinorResponse: boolean): Response[] {
  return visits.map((_, now) => {
    const soFar = visits.slice(0, now + 1)
    const courses = coursesOf(soFar)
    const isNew = (course: Course): boolean =>
      course.slice(0, now).every(({ length }) => length === 0)
    return {
      newLesions: now === 0 ? 0 : courses.filter(isNew).length,
      volume: assess(soFar, courses, 'volume', hasMinorResponse),
      diameters: assess(soFar, courses, 'diameters', hasMinorResponse),
    }
  })
}
