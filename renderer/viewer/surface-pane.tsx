import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react'
import { useMove } from 'react-aria'
import { colourOf } from '../../main/engine/editing/appearance'
import { pack } from '../../main/engine/editing/packing'
import { between } from '../../main/engine/editing/vectors'
import type { Segmentation } from '../../main/engine/image/volume'
import { useCall } from '../api/hooks'
import { invoke } from '../api/invoke'
import { ErrorNotice } from '../components/feedback/notice'
import { regionColourOf } from './drawing/colour-scale'
import {
  cameraAt,
  drawCompass,
  drawSurfaces,
  type Orbit,
  type Shape,
  shapeOf,
} from './drawing/draw-surfaces'
import { Pen } from './drawing/pen'
import { visibleLabels } from './drawing/slice-layers'
import { useEditor } from './editing/editor'
import type { Picture } from './picture'
import type { Scene } from './scene'
import { useCanvases } from './use-canvases'
import { useView } from './view'

/** Surfaces wait until slices have been shown, and until the brush has paused. */
const pauseMs = 500

/**
 * The labels' shapes by value, smallest first. The largest of several is transparent, since it
 * would hide the rest.
 */
async function shapesOf({ grid, layers, labels }: Segmentation): Promise<Map<number, Shape>> {
  const surfaces = await invoke('viewing.surfaces', { packed: pack(grid, layers), labels })
  const drawn = labels
    .map((label, n) => ({ label, surface: surfaces[n] }))
    .filter(({ surface }) => surface.triangles.length > 0)
    .sort((a, b) => a.surface.triangles.length - b.surface.triangles.length)
  return new Map(
    drawn.map(({ label, surface }, n) => [
      label.value,
      shapeOf(surface, colourOf(label), n > 0 && n === drawn.length - 1 ? 0.8 : 0),
    ]),
  )
}

async function regionShapes(
  regions: readonly Picture[],
  colours: readonly string[],
): Promise<Shape[]> {
  const labels = [{ value: 1, name: 'region', layer: 0 }]
  const shapes = []
  for (const [n, { volume }] of regions.entries()) {
    const packed = pack(volume.grid, [Uint8Array.from(volume.voxels)])
    const [surface] = await invoke('viewing.surfaces', { packed, labels })
    if (surface.triangles.length > 0) shapes.push(shapeOf(surface, colours[n], 0.7))
  }
  return shapes
}

function useDisposal(shapes: Iterable<Shape> | undefined): void {
  useEffect(
    () => () => {
      for (const { geometry, material } of shapes ?? []) {
        geometry.dispose()
        material.dispose()
      }
    },
    [shapes],
  )
}

export function SurfacePane({
  scene,
  outlineKey,
}: {
  scene: Scene
  outlineKey: string
}): ReactNode {
  const { segmentation } = scene
  const view = useView()
  const revision = useEditor(({ revision }) => revision)
  const { paneRef, size, canvases, contexts } = useCanvases()
  const [orbit, setOrbit] = useState<Orbit>({ turn: 0.7, rise: 0.35, zoom: 1 })
  const [settled, setSettled] = useState<{ id: string; segmentation: Segmentation | null }>()
  useEffect(() => {
    let idle = 0
    const settle = (): void => setSettled({ id: crypto.randomUUID(), segmentation })
    const timer = setTimeout(() => (idle = requestIdleCallback(settle, { timeout: 2000 })), pauseMs)
    return () => {
      clearTimeout(timer)
      cancelIdleCallback(idle)
    }
  }, [segmentation, revision])

  const lesion = useQuery({
    queryKey: ['surfaces', settled?.id],
    queryFn: () =>
      settled?.segmentation ? shapesOf(settled.segmentation) : new Map<number, Shape>(),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  })
  const overlaid = view.overlays?.kind === 'regions' ? scene.overlays : []
  const regions = useQuery({
    queryKey: ['region surfaces', overlaid.map(({ key }) => key)],
    queryFn: () =>
      regionShapes(
        overlaid,
        overlaid.map(({ name }) => regionColourOf(view, name)),
      ),
    structuralSharing: false,
    gcTime: 0,
  }).data
  const outline = useCall('viewing.outline', settled ? { key: outlineKey } : null, {
    fixed: true,
    keepPrevious: true,
  })
  const shell = useMemo(
    () => (outline.data ? [shapeOf(outline.data, '#a9bccd', 0.93)] : []),
    [outline.data],
  )
  const labelShapes = useMemo(() => [...(lesion.data?.values() ?? [])], [lesion.data])
  useDisposal(shell)
  useDisposal(regions)
  useDisposal(labelShapes)

  const shown = visibleLabels(scene, view).map(({ value }) => value)
  const draw = useEffectEvent(([picture, writing]: NonNullable<typeof contexts>) => {
    const centreMm = between(view.panMm, scene.centreMm)
    const camera = cameraAt(orbit, centreMm, Math.max(...scene.extentMm), size)
    const shapes = [...(lesion.data ?? [])].filter(([value]) => shown.includes(value))
    const all = [...shapes.map(([, shape]) => shape), ...(regions ?? []), ...shell]
    if (settled) drawSurfaces(picture, all, camera)
    if (shell.length > 0 && !lesion.isFetching) picture.canvas.dataset.drawn = 'surfaces'
    const pen = new Pen(writing, size)
    pen.text('3D', [12, 14], 'left')
    drawCompass(pen, camera, size)
  })
  const shownText = shown.join()
  useEffect(() => {
    const request = contexts && requestAnimationFrame(() => draw(contexts))
    return () => cancelAnimationFrame(request ?? 0)
  }, [contexts, orbit, shell, labelShapes, regions, shownText])

  const { moveProps } = useMove({
    onMove: ({ deltaX, deltaY, pointerType }) => {
      const radians = pointerType === 'keyboard' ? 0.15 : 0.01
      setOrbit(({ turn, rise, zoom }) => ({
        zoom,
        turn: turn - deltaX * radians,
        rise: Math.min(Math.max(rise + deltaY * radians, -1.55), 1.55),
      }))
    },
  })
  return (
    <div
      ref={paneRef}
      className="pane tool-pan"
      role="application"
      aria-label="3D view. The arrow keys turn it."
      tabIndex={0}
      {...moveProps}
      onWheel={({ deltaY }) =>
        setOrbit({
          ...orbit,
          zoom: Math.min(Math.max(orbit.zoom * Math.exp(-deltaY / 600), 0.5), 8),
        })
      }
    >
      {canvases}
      <ErrorNotice error={lesion.error ?? outline.error} />
    </div>
  )
}
