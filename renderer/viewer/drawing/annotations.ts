import { nearestIndex, obliquityDegrees } from '../../../main/engine/editing/slices'
import { distance } from '../../../main/engine/editing/vectors'
import type { Vec3 } from '../../../main/engine/image/volume'
import { figure } from '../../components/data/format'
import { markersOf, type PaneGeometry, toScreen } from '../pane-geometry'
import type { Picture } from '../picture'
import { measurementText } from '../rulers'
import type { Scene } from '../scene'
import type { Sketch, View } from '../view'
import { mapColours, regionColourOf } from './colour-scale'
import { inks, type Pen } from './pen'

const inset = 12

export const planeNames = { axial: 'Axial', coronal: 'Coronal', sagittal: 'Sagittal' }

function drawCaptions(pen: Pen, pane: PaneGeometry, picture: Picture, scene: Scene): void {
  const { width, height, plane, stack } = pane
  const tilt = Math.round(obliquityDegrees(stack))
  const name = scene.moving ? `${picture.name} + ${scene.moving.name}` : picture.name
  const [low, high] = picture.range
  const lastLine = height - inset
  pen.text(`${planeNames[plane]} ${pane.z + 1}/${stack.size[2]}`, [inset, inset + 2], 'left')
  if (tilt > 0) pen.text(`oblique ${tilt}°`, [inset, inset + 18], 'left')
  const state = picture.prepared ? ', preprocessed' : picture.isByHeader ? ', not registered' : ''
  pen.text(name + state, [width - inset, inset + 2], 'right')
  pen.text(
    `W ${figure(high - low, 3)}  L ${figure((low + high) / 2, 3)}`,
    [inset, lastLine],
    'left',
  )

  const markers = markersOf(pane)
  pen.text(markers.left, [inset - 4, height / 2], 'left', inks.marker)
  pen.text(markers.right, [width - inset + 4, height / 2], 'right', inks.marker)
  pen.text(markers.top, [width / 2, inset], 'center', inks.marker)
  pen.text(markers.bottom, [width / 2, lastLine], 'center', inks.marker)

  const barMm = [50, 20, 10, 5, 2].find((mm) => mm / pane.mmPerPixel < width / 6) ?? 1
  const [start, end] = [width - inset - barMm / pane.mmPerPixel, width - inset]
  // prettier-ignore
  pen.line([[start, lastLine - 3], [start, lastLine + 2], [end, lastLine + 2], [end, lastLine - 3]], inks.text)
  pen.text(`${barMm} mm`, [start - 6, lastLine], 'right')
}

/** The crosshair has a gap in the middle, so that it does not hide its target. */
function drawCrosshair(pen: Pen, pane: PaneGeometry, { cursorMm }: Scene): void {
  const [x, y] = toScreen(pane, cursorMm).map((at) => Math.floor(at) + 0.5)
  const reach = Math.abs(x) + Math.abs(y) + pane.width + pane.height
  // prettier-ignore
  for (const [dx, dy] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    pen.line([[x + 7 * dx, y + 7 * dy], [x + reach * dx, y + reach * dy]], inks.cursor)
  }
}

function drawRuler(pen: Pen, pane: PaneGeometry, pointsMm: readonly Vec3[]): void {
  const points = pointsMm.map((point) => toScreen(pane, point))
  for (const point of points) pen.circle(point, 3, inks.sketch)
  for (let end = 1; end < points.length; end += 2)
    pen.line(points.slice(end - 1, end + 1), inks.sketch)
  // Put the text below the lowest end, so that it does not cover what is measured.
  const [x, y] = points.reduce((lowest, point) => (point[1] > lowest[1] ? point : lowest))
  pen.text(measurementText(pointsMm), [x, y + 14], 'center', inks.marker)
}

function drawSketch(pen: Pen, pane: PaneGeometry, { shape, pointsMm }: Sketch): void {
  if (shape === 'ruler') return drawRuler(pen, pane, pointsMm)
  const points = pointsMm.map((point) => toScreen(pane, point))
  const [x, y] = points[points.length - 1]
  pen.line(points, inks.sketch)
  pen.circle(points[0], 3, inks.sketch)
  if (shape === 'outline' || points.length < 2) return
  const lengthMm = distance(pointsMm[0], pointsMm[1])
  pen.circle(points[0], lengthMm / pane.mmPerPixel, inks.sketch)
  pen.text(`radius ${lengthMm.toFixed(1)} mm`, [x + 8, y - 10], 'left', inks.marker)
}

function drawColourBar(pen: Pen, { width, height }: PaneGeometry, { range }: Picture): void {
  const [left, top, bottom] = [width - inset - 8, 52, Math.max(height / 2 - 22, 90)]
  const gradient = pen.context.createLinearGradient(0, bottom, 0, top)
  mapColours.forEach((colour, n) => gradient.addColorStop(n / (mapColours.length - 1), colour))
  pen.context.fillStyle = gradient
  pen.context.fillRect(left, top, 8, bottom - top)
  pen.text(figure(range[1], 3), [left - 5, top + 4], 'right')
  pen.text(figure(range[0], 3), [left - 5, bottom - 4], 'right')
}

/**
 * Draws all the annotations over a slice. They are on a canvas, so that a saved picture includes
 * them.
 */
export function annotate(
  pen: Pen,
  pane: PaneGeometry,
  picture: Picture,
  scene: Scene,
  view: View,
): void {
  const { sketch, crosshair, overlays } = view
  drawCaptions(pen, pane, picture, scene)
  if (crosshair) drawCrosshair(pen, pane, scene)
  for (const drawn of [...view.rulers, sketch]) {
    if (drawn?.plane !== pane.plane) continue
    // Compare by position, since slice numbers differ between sequences.
    if (nearestIndex(pane.stack, drawn.pointsMm[0])[2] === pane.z) drawSketch(pen, pane, drawn)
  }
  scene.overlays.forEach((overlay, n) => {
    const place = [pane.width - inset, inset + 18 + 15 * n] as const
    if (overlays?.kind !== 'maps')
      return pen.text(overlay.name, place, 'right', regionColourOf(view, overlay.name))
    pen.text(`${overlay.name} of ${overlays.prepared.scans[0].sequence}`, place, 'right')
    drawColourBar(pen, pane, overlay)
  })
}
