import { Signature } from 'lucide-react'
import type { CorrectionTarget, Scribbling } from '../../../main/contract/api/segmenting'
import { pack, unpack } from '../../../main/engine/editing/packing'
import { changeBetween, offsetsOn } from '../../../main/engine/editing/paint'
import { sweep } from '../../../main/engine/editing/shapes'
import { invoke } from '../../api/invoke'
import { showHint, showError } from '../../components/feedback/toasts'
import { type Gesture, setSketch, type Tool } from '../tool'
import { setView, whileBusy } from '../view'
import { applyChange, type Step, useEditor } from './editor'
import type { Session } from './session'

type Scribble = Scribbling['strokes'][number]

const radiusMm = 1.5

/** The scribble that made each step, so that undoing the step also drops the scribble. */
const scribbleOf = new WeakMap<Step, Scribble>()

/** Scribbles are processed in order, each on the result of the previous one. */
let queue: Promise<unknown> = Promise.resolve()

function inTurn(text: string, work: () => Promise<void>): void {
  queue = queue.then(() => whileBusy(text, work)).catch(showError)
}

function targetOf({ examId, header, segmentation }: Session): CorrectionTarget {
  return { examId, sequence: header.sequence, segmenter: header.segmenter, grid: segmentation.grid }
}

/** The earlier scribbles, without any voxels that have been drawn over since. */
function remainingScribbles({ segmentation }: Session): Scribble[] {
  return useEditor.getState().undoable.flatMap((step) => {
    const { label, voxels } = scribbleOf.get(step) ?? {}
    const kept = voxels?.filter((at) => segmentation.layers[0][at] === label)
    return label !== undefined && kept?.length ? { label, voxels: kept } : []
  })
}

async function correct(begun: Session, scribble: Scribble): Promise<void> {
  const { session } = useEditor.getState()
  if (session?.segmentation.layers !== begun.segmentation.layers) return
  const { grid, layers, labels } = session.segmentation
  const packed = pack(grid, [layers[0]])
  const strokes = [...remainingScribbles(session), scribble]
  const corrected = await invoke('segmenting.scribble', {
    ...targetOf(session),
    packed,
    labels,
    strokes,
  })
  // Apply only what the scribble changed, so that anything drawn in the meantime is kept.
  const step = applyChange(session, changeBetween(unpack(packed)[0], unpack(corrected)[0], 0))
  if (step) scribbleOf.set(step, scribble)
  else showHint('The mask agrees with that stroke already.')
}

const press: Tool['press'] = (start) => {
  const { session, active, scribbleErases } = useEditor.getState()
  if (session?.header.kind !== 'tumour') {
    showHint('Scribbles correct a tumour. Use the brush for the brain mask.')
    return {}
  }
  const { pane } = start
  const offsets = new Set<number>()
  let points = [start.pointMm]
  const move = ({ pointMm }: Gesture): void => {
    const drawn = sweep(pane.slice, points[points.length - 1], pointMm, radiusMm)
    for (const offset of offsetsOn(session.segmentation.grid, drawn)) offsets.add(offset)
    setSketch(pane, 'outline', (points = [...points, pointMm]))
  }
  move(start)
  const release = (): void => {
    const label = start.erasing || scribbleErases ? 0 : active
    // A scribble may change any label, so show them all.
    setView({ labelsShown: true, hiddenLabels: [] })
    inTurn('Correcting the mask', async () => {
      try {
        if (offsets.size > 0) await correct(session, { label, voxels: Uint32Array.from(offsets) })
      } finally {
        setView(({ sketch }) => (sketch?.pointsMm === points ? { sketch: null } : {}))
      }
    })
  }
  return { move, release }
}

export const scribbleTool: Tool = {
  label: 'Scribble',
  key: 'K',
  icon: Signature,
  edits: true,
  help: 'Draw a short stroke where the chosen label should be, and the mask follows in 3D. Hold Alt for “not tumour”.',
  press,
  onSelected: () => {
    const { session } = useEditor.getState()
    if (session?.header.kind !== 'tumour') return
    inTurn('Preparing scribbles', () => invoke('segmenting.prepareScribbles', targetOf(session)))
  },
}
