import { Ruler, Cross } from 'lucide-react'
import { along, between, distance } from '../../main/engine/editing/vectors'
import { dot, unit } from '../../main/engine/image/geometry'
import type { Vec3 } from '../../main/engine/image/volume'
import { setSketch, sketchOn, type Tool } from './tool'
import { setView, useView } from './view'

/** The point nearest to `toMm` on the perpendicular to a line through `fromMm`. */
function across([a, b]: readonly Vec3[], fromMm: Vec3, toMm: Vec3): Vec3 {
  const line = unit(between(a, b))
  return along(toMm, line, -dot(between(fromMm, toMm), line))
}

/**
 * The length of one line, or the lengths of two lines with their product. Empty until a line is
 * complete.
 */
export function measurementText(pointsMm: readonly Vec3[]): string {
  const ends = [1, 3].filter((end) => end < pointsMm.length)
  if (ends.length === 0) return ''
  // Rounded first, so that the product is that of the numbers shown.
  const lengths = ends.map(
    (end) => Math.round(10 * distance(pointsMm[end - 1], pointsMm[end])) / 10,
  )
  const product = ends.length > 1 ? ` = ${(lengths[0] * lengths[1]).toFixed(0)} mm²` : ''
  return `${lengths.map((mm) => mm.toFixed(1)).join(' × ')} mm${product}`
}

/** Draws lines, each by a drag or by a click on both ends, and keeps them once there are enough. */
function rulerPress(lineCount: number): Tool['press'] {
  return ({ pane, pointMm }) => {
    const begun = sketchOn(pane, 'ruler')
    const fixed = begun.length % 2 === 1 ? begun : [...begun, pointMm]
    const from = fixed[fixed.length - 1]
    const drawTo = (toMm: Vec3): void => {
      const end = fixed.length > 1 ? across(fixed, from, toMm) : toMm
      setSketch(pane, 'ruler', distance(from, end) > 0 ? [...fixed, end] : fixed)
    }
    drawTo(pointMm)
    return {
      move: (to) => drawTo(to.pointMm),
      release: () => {
        const { sketch, rulers } = useView.getState()
        if (sketch?.pointsMm.length === 2 * lineCount)
          setView({ rulers: [...rulers, sketch], sketch: null })
      },
    }
  }
}

export const measuringTools = {
  ruler: {
    label: 'Ruler',
    key: 'R',
    icon: Ruler,
    help: 'Drag, or click both ends. Delete removes the last measurement.',
    press: rulerPress(1),
  },
  diameters: {
    label: 'Two diameters',
    key: 'D',
    icon: Cross,
    help: 'Draw the longest diameter, and then the one across it, which is kept at right angles.',
    press: rulerPress(2),
  },
} satisfies Record<string, Tool>
