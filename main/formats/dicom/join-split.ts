import { along } from '../../engine/editing/vectors'
import { norm } from '../image/grid-from-axes'
import type { Stack } from './catalogue'
import { areParallel } from './frames'
import { samePlaceMm } from './slice-spacing'

/** Repeats of an anatomical scan start minutes apart; the time points of a dynamic one, seconds. */
const longestWaitSeconds = 20

interface Part {
  readonly stack: Stack
  readonly start: number
  readonly end: number
}

/** When the stack's first position was first and last scanned. */
function timed(stack: Stack): Part {
  const [first] = stack.slices
  const seconds = stack.slices
    .filter(({ positionMm }) => norm(along(positionMm, first.positionMm, -1)) < samePlaceMm)
    .map(({ time }) => time.seconds ?? NaN)
    .sort((a, b) => a - b)
  return { stack, start: seconds[0], end: seconds[seconds.length - 1] }
}

function continues(earlier: Part, later: Part): boolean {
  const [first] = later.stack.slices
  const wait = later.start - earlier.end
  return (
    wait > 0 &&
    wait <= longestWaitSeconds &&
    areParallel(earlier.stack.slices[0], first) &&
    earlier.stack.slices.some(
      ({ positionMm }) => norm(along(positionMm, first.positionMm, -1)) < samePlaceMm,
    )
  )
}

/** Joins the parts of a dynamic scan that the scanner or the archive saved as separate series. */
export function joinSplitSeries(stacks: readonly Stack[]): Stack[] {
  const protocols = new Map<string, Part[]>()
  for (const stack of stacks) {
    const { identity, studyUid, description } = stack.header
    const [{ kind, columns, rows }] = stack.slices
    const key = [
      identity.id,
      studyUid,
      description.replace(/[\d.]+s?$/, ''),
      kind,
      columns,
      rows,
    ].join('|')
    const parts = protocols.get(key) ?? []
    parts.push(timed(stack))
    protocols.set(key, parts)
  }
  return [...protocols.values()].flatMap((parts) => {
    const runs: Part[][] = []
    parts.sort((a, b) => (a.start || 0) - (b.start || 0))
    parts.forEach((part, index) => {
      if (index > 0 && continues(parts[index - 1], part)) runs[runs.length - 1].push(part)
      else runs.push([part])
    })
    return runs.map((run) => ({
      header: run[0].stack.header,
      slices: run.flatMap(({ stack }) => stack.slices),
    }))
  })
}
