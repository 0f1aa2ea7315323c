import { readdirSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { growRegion } from '../../main/engine/editing/grow'
import { enclose } from '../../main/engine/editing/shapes'
import {
  focusOf,
  indexOf,
  nearestIndex,
  offsetOf,
  sliceOf,
  stackOf,
} from '../../main/engine/editing/slices'
import { snake } from '../../main/engine/editing/snake'
import { along, distance } from '../../main/engine/editing/vectors'
import { boundingBox, crop, growBox } from '../../main/engine/image/box'
import { largestComponent } from '../../main/engine/image/components'
import { depthIn } from '../../main/engine/image/distance'
import { indexToWorld } from '../../main/engine/image/geometry'
import { forEachLabelled } from '../../main/engine/image/labels'
import { fillHoles } from '../../main/engine/image/morphology'
import { resampleNearest } from '../../main/engine/image/nearest'
import type { Mask, Vec3, Volume } from '../../main/engine/image/volume'
import { countInside, intersect, labelMask } from '../../main/engine/regions/sets'
import { argMax, median } from '../../main/engine/statistics/descriptive'
import { readVolume } from '../../main/formats/image'
import { readSegmentation } from '../../main/formats/segmentation'
import { noReferenceData, referencePath } from '../support/reference-data'

// A simulated user, who knows roughly where the lesion is, tries each tool once with its defaults.

function dice(drawn: Mask, truth: Mask) {
  const common = countInside(intersect(drawn, resampleNearest(truth, drawn.grid)))
  return (2 * common) / (countInside(drawn) + countInside(truth))
}

function pointsOf({ grid, voxels }: Mask) {
  const points: Vec3[] = []
  forEachLabelled(voxels, (at) => points.push(indexToWorld(grid, indexOf(grid, at))))
  return points
}

/** Clicks deep in the part that stands out, and drags to the lesion's furthest point in 3D. */
function grow(image: Volume, truth: Mask, conspicuous: Mask) {
  const seedMm = indexToWorld(truth.grid, indexOf(truth.grid, argMax(depthIn(conspicuous).voxels)))
  const reachMm = pointsOf(largestComponent(truth)).reduce(
    (most, point) => Math.max(most, distance(seedMm, point)),
    0,
  )
  return dice(growRegion(image, image.grid, { seedMm, reachMm, tolerance: 0.7 }), truth)
}

/** Clicks twelve points round the lesion in its largest axial slice, each 3 mm outside it. */
function outline(image: Volume, truth: Mask) {
  const stack = stackOf(image.grid, 'axial')
  const focusMm = focusOf({ grid: truth.grid, layers: [truth.voxels], labels: [] }, 2)!
  const slice = sliceOf(stack, nearestIndex(stack, focusMm)[2])
  const lesion = fillHoles(largestComponent(resampleNearest(truth, slice)), 2)
  const points = pointsOf(lesion)
  const centre = points.reduce((sum, point) => along(sum, point, 1 / points.length), [0, 0, 0])
  const rough = Array.from({ length: 12 }, (_, n) => {
    const way: Vec3 = [Math.cos((n * Math.PI) / 6), Math.sin((n * Math.PI) / 6), 0]
    let edgeMm = 100
    const holds = (mm: number) =>
      lesion.voxels[offsetOf(slice, nearestIndex(slice, along(centre, way, mm)))]
    while (edgeMm > 0 && !holds(edgeMm)) edgeMm--
    return along(centre, way, edgeMm + 3)
  })
  return [rough, snake(image, slice, rough)].map((curve) => dice(enclose(slice, curve), lesion))
}

describe.skipIf(noReferenceData)('the assisted tools against BraTS labels', () => {
  it('reach the Dice that docs/reference/drawing-tools.md gives', async () => {
    const folders = readdirSync(referencePath('glioma')).filter((name) => name.startsWith('Brats'))
    const scores = new Map<string, number[]>()
    const add = (name: string, score: number) =>
      scores.set(name, [...(scores.get(name) ?? []), score])
    for (const name of folders) {
      const path = (part: string) => referencePath('glioma', name, `${name}_${part}.nii.gz`)
      const whole = await readSegmentation(path('seg'))
      const layer = { grid: whole.grid, voxels: whole.layers[0] }
      const part = crop(layer, growBox(boundingBox(layer)!, [1, 1, 1], whole.grid))
      const segmentation = { ...whole, grid: part.grid, layers: [part.voxels] }
      const region = (...values: number[]) =>
        labelMask(
          segmentation,
          whole.labels.filter(({ value }) => values.includes(value)),
        )
      for (const [sequence, truth, conspicuous] of [
        ['flair', region(1, 2, 4), region(1, 2, 4)],
        ['t1ce', region(1, 4), region(4)],
      ] as const) {
        if (countInside(conspicuous) === 0) continue
        const image = await readVolume(path(sequence))
        const [rough, settled] = outline(image, truth)
        add(`${sequence} grow`, grow(image, truth, conspicuous))
        add(`${sequence} rough`, rough)
        add(`${sequence} snake`, settled)
      }
    }
    const medianOf = (name: string) => median(scores.get(name)!)
    console.table(
      [...scores].map(([name, all]) => ({
        name,
        patients: all.length,
        median: medianOf(name).toFixed(3),
        lowest: Math.min(...all).toFixed(3),
        // The tools' settings were chosen on the first patient, the third, and so on.
        heldOut: median(all.filter((_, n) => n % 2)).toFixed(3),
      })),
    )
    for (const sequence of ['flair', 't1ce']) {
      expect(medianOf(`${sequence} grow`)).toBeGreaterThan(0.75)
      expect(medianOf(`${sequence} snake`)).toBeGreaterThan(0.88)
      expect(medianOf(`${sequence} snake`)).toBeGreaterThan(medianOf(`${sequence} rough`))
    }
  })
})
