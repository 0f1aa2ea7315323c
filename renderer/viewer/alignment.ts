import { Move } from 'lucide-react'
import { addRotation } from '../../main/engine/editing/adjust'
import { along, between } from '../../main/engine/editing/vectors'
import { cross, indexToWorld } from '../../main/engine/image/geometry'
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

// Many actions end a comparison. If it has an unsaved correction, it is reopened unless the user
// discards that.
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
    const normal = cross(start.pane.right, start.pane.up)
    const from = between(centreMm, start.pointMm)
    return {
      move: ({ pointMm }) => {
        const turned = addRotation(rotationDegrees, normal, from, between(centreMm, pointMm))
        const moved = along(translationMm, between(start.pointMm, pointMm))
        changeComparison({
          adjustment: start.erasing
            ? { translationMm, rotationDegrees: toTenths(turned) }
            : { translationMm: toTenths(moved), rotationDegrees },
        })
      },
    }
  },
}
