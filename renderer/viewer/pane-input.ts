import {
  type HTMLAttributes,
  type PointerEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useRef,
} from 'react'
import { nearestIndex } from '../../main/engine/editing/slices'
import { along, axisOf, between } from '../../main/engine/editing/vectors'
import { dot, indexToWorld } from '../../main/engine/image/geometry'
import type { Vec3 } from '../../main/engine/image/volume'
import type { Point } from './drawing/pen'
import { toScreen, toWorld } from './pane-geometry'
import type { Drag, Gesture, PaneContext } from './tool'
import { tools } from './tools'
import { setView, type ToolId, useView, zoomBy } from './view'

const wheelStep = 50

/** A mouse's notch is one slice. A touchpad's many small steps add up to one. */
function slicesOf(deltaY: number, carried: RefObject<number>): number {
  carried.current += deltaY
  if (Math.abs(carried.current) < wheelStep) return 0
  const slices = -Math.sign(carried.current)
  carried.current = 0
  return slices
}

/** What the mouse and the keyboard do in a pane of slices. */
export function usePaneInput(
  paneRef: RefObject<HTMLElement | null>,
  paneContext: PaneContext,
  onHover?: (point: Point | null) => void,
): HTMLAttributes<HTMLElement> {
  const { pane, scene } = paneContext
  const drag = useRef<Drag | null>(null)
  const wheeled = useRef(0)

  function moveCursor(axis: number, voxels: number): void {
    const { stack } = pane
    const from = useView.getState().cursorMm ?? scene.cursorMm
    const to = along(from, axisOf(stack, axis), voxels * stack.spacingMm[axis])
    setView({ cursorMm: indexToWorld(stack, nearestIndex(stack, to)) })
  }

  const step = (axis: number, towards: Vec3, sign: number) => (): void =>
    moveCursor(axis, sign * Math.sign(dot(towards, axisOf(pane.stack, axis))))

  const gestureAt = (point: Point, altKey: boolean): Gesture => ({
    ...paneContext,
    point,
    pointMm: toWorld(pane, ...point),
    erasing: altKey,
  })

  function gestureOf(event: PointerEvent): Gesture {
    const { left, top } = event.currentTarget.getBoundingClientRect()
    return gestureAt([event.clientX - left, event.clientY - top], event.altKey)
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault()
    if (!event.ctrlKey && !event.metaKey) {
      const slices = drag.current ? 0 : slicesOf(event.deltaY, wheeled)
      if (slices !== 0) moveCursor(2, slices)
      return
    }
    const offsetMm = between(pane.centreMm, toWorld(pane, event.offsetX, event.offsetY))
    zoomBy(Math.exp(-event.deltaY / 600), offsetMm)
  })
  // React's wheel listeners are passive, and so could not stop the page itself from zooming.
  useEffect(() => {
    const listening = new AbortController()
    const options = { passive: false, signal: listening.signal }
    paneRef.current?.addEventListener('wheel', (event) => onWheel(event), options)
    return () => listening.abort()
  }, [paneRef])

  const tool = (): ToolId => useView.getState().tool
  return {
    onPointerDown: (event) => {
      if (drag.current) return
      const id =
        event.button === 2 ? 'window' : event.button === 1 || event.shiftKey ? 'pan' : tool()
      event.currentTarget.setPointerCapture(event.pointerId)
      drag.current = tools[id].press(gestureOf(event))
    },
    onPointerMove: (event) => {
      const gesture = gestureOf(event)
      onHover?.(gesture.point)
      drag.current?.move?.(gesture)
    },
    onLostPointerCapture: () => {
      drag.current?.release?.()
      drag.current = null
    },
    onPointerLeave: () => onHover?.(null),
    onContextMenu: (event) => event.preventDefault(),
    onDoubleClick: (event) => {
      if (tool() !== 'cursor')
        return tools[tool()].finish?.({ ...paneContext, erasing: event.altKey })
      setView(({ layout }) => ({
        plane: pane.plane,
        layout: layout === 'single' ? 'planes' : 'single',
      }))
    },
    // Alt is the erase key here. Releasing it would otherwise focus Electron's menu bar.
    onKeyUp: (event) => event.key === 'Alt' && event.preventDefault(),
    onKeyDown: (event) => {
      const atCursor = gestureAt(toScreen(pane, scene.cursorMm), event.altKey)
      const keys = new Map<string, () => unknown>([
        ['ArrowLeft', step(0, pane.right, -1)],
        ['ArrowRight', step(0, pane.right, 1)],
        ['ArrowUp', step(1, pane.up, 1)],
        ['ArrowDown', step(1, pane.up, -1)],
        ['PageUp', () => moveCursor(2, 1)],
        ['PageDown', () => moveCursor(2, -1)],
        [' ', () => tools[tool()].press(atCursor).release?.()],
        ['Enter', () => tools[tool()].finish?.(atCursor)],
      ])
      const action = keys.get(event.key)
      if (!action) return
      event.preventDefault()
      action()
    },
  }
}
