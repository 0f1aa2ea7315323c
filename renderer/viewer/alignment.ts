import { Move } from 'lucide-react'
import { along, axisOf, between } from '../../main/engine/editing/vectors'
import { indexToWorld } from '../../main/engine/image/geometry'
import { type Vec3, vec3 } from '../../main/engine/image/volume'
import { openViewer } from '../app/navigation'
import { markSaved, markUnsaved, mayDiscard } from '../app/unsaved'
import { endSession } from './editing/sessions'
import type { Tool } from './tool'
import { type Comparison, setView, useView } from './view'

const unsavedKey = 'alignment'

export function isAlignmentUnsaved({ adjustment, saved }: Comparison): boolean {
  return JSON.stringify(adjustment) !== JSON.stringify(saved)
}

export function changeComparison(change: Partial<Comparison>): void {
  setView(({ comparison }) => ({ comparison: comparison && { ...comparison, ...change } }))
}

// Many things end a comparison. Whichever does, an unsaved correction comes back unless it is given up.
useView.subscribe(({ comparison }, { comparison: before, examId }) => {
  if (comparison === before) return
  if (comparison) {
    const what = `Your correction to the alignment of ${comparison.sequence}`
    return isAlignmentUnsaved(comparison)
      ? markUnsaved(unsavedKey, { what })
      : markSaved(unsavedKey)
  }
  void mayDiscard(unsavedKey).then((agreed) => {
    if (agreed || !before || examId === null) return
    if (useView.getState().examId !== examId)
      return openViewer({ subject: { examId }, comparison: before })
    endSession()
    setView({ comparison: before, overlays: null, tab: 'align' })
  })
})

type Triple = [number, number, number]

const toTenths = (values: Vec3): Triple => values.map((own) => Math.round(10 * own) / 10) as Triple

/** The angle of a point about a world axis through a centre, in degrees. */
function degreesAbout(axis: number, centreMm: Vec3, pointMm: Vec3): number {
  const offset = between(centreMm, pointMm)
  return (Math.atan2(offset[(axis + 2) % 3], offset[(axis + 1) % 3]) * 180) / Math.PI
}

export const moveTool: Tool = {
  label: 'Move the compared scan',
  key: 'V',
  icon: Move,
  help: 'Drag to move the compared scan. Hold Alt to turn it.',
  press: (start) => {
    const { comparison } = useView.getState()
    if (!comparison) return {}
    const { translationMm, rotationDegrees } = comparison.adjustment
    const { grid } = comparison.prepared
    const middleMm = indexToWorld(
      grid,
      vec3((axis) => (grid.size[axis] - 1) / 2),
    )
    const centreMm = along(middleMm, translationMm)
    const normal = axisOf(start.pane.stack, 2).map(Math.abs)
    const axis = normal.indexOf(Math.max(...normal))
    return {
      move: ({ pointMm }) => {
        const turn =
          degreesAbout(axis, centreMm, pointMm) - degreesAbout(axis, centreMm, start.pointMm)
        const degrees = vec3((own) => (own === axis ? ((turn + 540) % 360) - 180 : 0))
        const adjustment = start.erasing
          ? { translationMm, rotationDegrees: toTenths(along(rotationDegrees, degrees)) }
          : {
              translationMm: toTenths(along(translationMm, between(start.pointMm, pointMm))),
              rotationDegrees,
            }
        changeComparison({ adjustment })
      },
    }
  },
}
