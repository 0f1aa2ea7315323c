import { Brush, Eraser, Magnet, Pentagon, SlidersHorizontal, Sprout } from 'lucide-react'
import { unpack } from '../../../main/engine/editing/packing'
import type { Action } from '../../../main/engine/editing/paint'
import { enclose, sweep } from '../../../main/engine/editing/shapes'
import { threshold } from '../../../main/engine/editing/threshold'
import { distance } from '../../../main/engine/editing/vectors'
import type { Mask, Vec3 } from '../../../main/engine/image/volume'
import { invoke } from '../../api/invoke'
import { showHint, showError } from '../../components/feedback/toasts'
import { type Gesture, setSketch, sketchOn, type Tool } from '../tool'
import { setView, useView, whileBlocked, whileBusy } from '../view'
import { beginStroke, previewOf, thresholdOf, useEditor } from './editor'

const closingPixels = 7
/** A drag with more points than this is a whole outline, drawn freehand. */
const minFreehandPoints = 12
const usualReachMm = 30

/** Applies a mask as one undo step, once it is ready. */
export function applyMask(made: Mask | Promise<Mask>, action: Action, ifNothing: string): void {
  const stroke = beginStroke(action)
  whileBusy('Working', () => Promise.resolve(made))
    .then((mask) => {
      stroke.apply(mask)
      if (stroke.end() === 0) showHint(ifNothing)
    })
    .catch(showError)
}

/** Runs a slow change of the whole open mask. It is skipped if another mask is opened first. */
export function changeWhole(work: () => void): void {
  const openLayers = (): unknown => useEditor.getState().session?.segmentation.layers
  const begun = openLayers()
  whileBlocked('Working', () => openLayers() === begun && work()).catch(showError)
}

/** Gives the active label a new shape, as one undo step. Returns how many voxels changed. */
export function reshape(before: Mask, after: Mask): number {
  const stroke = beginStroke('add')
  stroke.apply(after)
  stroke.apply(
    { ...before, voxels: before.voxels.map((was, at) => was & ~after.voxels[at]) },
    'erase',
  )
  return stroke.end()
}

function brushPress(erases: boolean): Tool['press'] {
  return (start) => {
    const { radiusMm, ball } = useEditor.getState()
    const stroke = beginStroke(erases || start.erasing ? 'erase' : 'add')
    const { stack, slice } = start.pane
    let lastMm = start.pointMm
    const move = ({ pointMm }: Gesture): void => {
      stroke.apply(sweep(ball ? stack : slice, lastMm, pointMm, radiusMm))
      lastMm = pointMm
    }
    move(start)
    return { move, release: stroke.end }
  }
}

type RefineOutline = (
  outlineMm: readonly Vec3[],
  where: Pick<Gesture, 'pane' | 'picture'>,
) => Promise<readonly Vec3[]>

function outlineTool(refine: RefineOutline): Pick<Tool, 'press' | 'finish'> {
  const finish: Tool['finish'] = (gesture) => {
    const { pane, erasing } = gesture
    const outlineMm = sketchOn(pane, 'outline')
    if (outlineMm.length < 3) return
    setView({ sketch: null })
    const mask = refine(outlineMm, gesture).then((settled) => enclose(pane.slice, settled))
    applyMask(mask, erasing ? 'erase' : 'add', 'The outline changed nothing.')
  }
  const press: Tool['press'] = (start) => {
    const { pane } = start
    const near = (a: Vec3, b: Vec3, pixels: number): boolean =>
      distance(a, b) < pixels * pane.mmPerPixel
    const begun = sketchOn(pane, 'outline')
    if (begun.length > 2 && near(begun[0], start.pointMm, closingPixels)) {
      return { release: () => finish(start) }
    }
    let points = begun
    const move = ({ pointMm }: Gesture): void => {
      const last = points.at(-1)
      if (!last || !near(last, pointMm, 3))
        setSketch(pane, 'outline', (points = [...points, pointMm]))
    }
    move(start)
    return {
      move,
      release: () => begun.length === 0 && points.length > minFreehandPoints && finish(start),
    }
  }
  return { press, finish }
}

/**
 * A tool that works within a ball, dragged out from its centre. The result is previewed during the
 * drag.
 */
function ballPress(
  make: (centre: Gesture, reachMm: number) => Mask | Promise<Mask>,
): Tool['press'] {
  return (start) => {
    const action = start.erasing ? 'erase' : 'add'
    let reachMm = 0
    const drag = { isPreviewing: false, isReleased: false }
    // Only one preview is computed at a time. The next uses the drag's latest position.
    const preview = async (): Promise<void> => {
      drag.isPreviewing = true
      const shownMm = reachMm
      const mask = await Promise.resolve(make(start, shownMm)).catch(() => null)
      drag.isPreviewing = false
      if (drag.isReleased) return
      setView({ preview: mask && previewOf(mask, action) })
      if (reachMm !== shownMm) await preview()
    }
    const isDragged = (): boolean => reachMm > closingPixels * start.pane.mmPerPixel
    return {
      move: ({ pointMm }) => {
        reachMm = distance(start.pointMm, pointMm)
        setSketch(start.pane, 'ball', [start.pointMm, pointMm])
        if (!drag.isPreviewing && isDragged()) void preview()
      },
      release: () => {
        drag.isReleased = true
        setView({ sketch: null, preview: null })
        applyMask(
          make(start, isDragged() ? reachMm : usualReachMm),
          action,
          'Nothing new was found there. Try a wider range or tolerance.',
        )
      },
    }
  }
}

export const editingTools = {
  brush: {
    label: 'Brush',
    key: 'B',
    icon: Brush,
    edits: true,
    help: 'Drag to paint. Hold Alt to erase; [ and ] change the size.',
    press: brushPress(false),
  },
  eraser: {
    label: 'Eraser',
    key: 'E',
    icon: Eraser,
    edits: true,
    help: 'Drag to erase the chosen label. Other labels are left alone.',
    press: brushPress(true),
  },
  polygon: {
    label: 'Polygon',
    key: 'P',
    icon: Pentagon,
    edits: true,
    help: 'Click the corners and press Enter, or draw round it in one drag. Hold Alt to cut away.',
    ...outlineTool((outlineMm) => Promise.resolve(outlineMm)),
  },
  snake: {
    label: 'Snake',
    key: 'S',
    icon: Magnet,
    edits: true,
    help: 'Outline the lesion roughly, as a polygon. The outline then settles on the nearest edges.',
    ...outlineTool((outlineMm, { pane: { slice }, picture: { key, volume } }) =>
      invoke('viewing.snake', {
        key,
        placed: volume.grid,
        frame: useView.getState().frame,
        slice,
        outlineMm,
      }),
    ),
  },
  threshold: {
    label: 'Threshold',
    key: 'T',
    icon: SlidersHorizontal,
    edits: true,
    help: 'Set the range, then drag out a ball: all that is highlighted within it is taken, in 3D.',
    press: ballPress(({ pane, scene: { main }, pointMm }, reachMm) => {
      const ball = sweep(pane.stack, pointMm, pointMm, reachMm)
      return threshold(main.volume, ball, thresholdOf(useEditor.getState(), main))
    }),
  },
  grow: {
    label: 'Grow from a seed',
    key: 'G',
    icon: Sprout,
    edits: true,
    help: 'Press on a part of the lesion that stands out, and drag to just past its furthest edge.',
    press: ballPress(async ({ pane, picture: { key, volume }, pointMm: seedMm }, reachMm) => {
      const { tolerance } = useEditor.getState()
      const { frame } = useView.getState()
      const growth = {
        key,
        frame,
        placed: volume.grid,
        grid: pane.stack,
        seedMm,
        reachMm,
        tolerance,
      }
      const packed = await invoke('viewing.grow', growth)
      return { grid: packed.grid, voxels: unpack(packed)[0] as Uint8Array }
    }),
  },
} satisfies Record<string, Tool>
