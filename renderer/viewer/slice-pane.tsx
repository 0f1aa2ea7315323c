import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { along, axisOf } from '../../main/engine/editing/vectors'
import type { Plane } from '../../main/engine/image/orient'
import { usePreferences } from '../app/preferences'
import { annotate, planeNames } from './drawing/annotations'
import { drawLayers } from './drawing/draw-layers'
import { inks, Pen, type Point } from './drawing/pen'
import { sliceLayers } from './drawing/slice-layers'
import { thresholdOf, useEditor } from './editing/editor'
import { markersOf, paneGeometry } from './pane-geometry'
import { usePaneInput } from './pane-input'
import type { Picture } from './picture'
import type { Scene } from './scene'
import { useCanvases } from './use-canvases'
import { setView, useView } from './view'

interface SlicePaneProps {
  readonly scene: Scene
  readonly picture: Picture
  readonly plane: Plane
}

export function SlicePane({ scene, picture, plane }: SlicePaneProps): ReactNode {
  const view = useView()
  const editor = useEditor()
  const { convention } = usePreferences()
  const { paneRef, size, canvases, contexts } = useCanvases()
  const [hover, setHover] = useState<Point | null>(null)
  const pane = paneGeometry(scene, plane, size, { zoom: view.zoom, convention })
  const brushing = view.tool === 'brush' || view.tool === 'eraser'
  const input = usePaneInput(paneRef, { scene, picture, pane }, brushing ? setHover : undefined)
  const threshold =
    view.tool === 'threshold' && picture === scene.main ? thresholdOf(editor, picture) : null

  // Rendering may be done in software, so redraw a slice only when its appearance changes.
  const looks = JSON.stringify([
    pane,
    [picture, scene.moving, ...scene.overlays].map((p) => p && [p.key, p.range, p.volume.grid]),
    [view.frame, view.smooth, view.comparison?.mode, view.comparison?.mix, view.overlayOpacity],
    [view.labelsShown, view.labelStyle, view.hiddenLabels, threshold, editor.revision],
  ])
  const draw = useEffectEvent((target: CanvasRenderingContext2D) => {
    drawLayers(target, pane, sliceLayers(scene, picture, pane.slice, view, threshold))
    target.canvas.dataset.drawn = picture.name
  })
  useEffect(() => {
    const request = contexts && requestAnimationFrame(() => draw(contexts[0]))
    return () => cancelAnimationFrame(request ?? 0)
  }, [contexts, looks, scene.segmentation, view.preview])

  useEffect(() => {
    if (!contexts) return
    const pen = new Pen(contexts[1], size)
    annotate(pen, pane, picture, scene, view)
    if (hover && brushing) pen.circle(hover, editor.radiusMm / pane.mmPerPixel, inks.sketch)
  })

  const { left, top } = markersOf(pane)
  const goToSlice = (z: number): void =>
    setView({
      cursorMm: along(
        scene.cursorMm,
        axisOf(pane.stack, 2),
        (z - pane.z) * pane.stack.spacingMm[2],
      ),
    })
  return (
    <div className="slice-pane">
      <div
        ref={paneRef}
        className={`pane tool-${view.tool}`}
        role="application"
        aria-label={`${planeNames[plane]} ${picture.name}, slice ${pane.z + 1} of ${pane.stack.size[2]}, ${left} on the left, ${top} at the top`}
        tabIndex={0}
        {...input}
      >
        {canvases}
      </div>
      <input
        type="range"
        aria-label={`${planeNames[plane]} slice of ${picture.name}`}
        // Not a tab stop: the pane has keys to step through its slices.
        tabIndex={-1}
        min={1}
        max={pane.stack.size[2]}
        value={pane.z + 1}
        onChange={({ target }) => goToSlice(target.valueAsNumber - 1)}
        onPointerUp={() => paneRef.current?.focus()}
      />
    </div>
  )
}
