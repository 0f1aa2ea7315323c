import { expect, test } from 'vitest'
import { boundingBox, crop } from '../../../main/engine/image/box'
import { indexToWorld, worldToIndex } from '../../../main/engine/image/geometry'
import { orient, sliceAxisOf } from '../../../main/engine/image/orient'
import { placeMask, placeSegmentation } from '../../../main/engine/image/place'
import { gridOf, orientationsOf } from '../../support/generated-image'

const [cos, sin] = [Math.cos(0.3), Math.sin(0.3)]
const grid = {
  ...gridOf([7, 6, 5], [0.8, 1.1, 3], [-90, 40, 12]),
  direction: [cos, -sin, 0, sin, cos, 0, 0, 0, 1],
}
const drawn = new Set(['1,1,1', '2,1,1', '2,2,1', '4,3,2', '5,4,3'])

/** The same voxels of the world, found one at a time on any grid. */
function maskOn(other) {
  const [width, height, depth] = other.size
  const voxels = Uint8Array.from({ length: width * height * depth }, (_, at) => {
    const index = [at % width, Math.floor(at / width) % height, Math.floor(at / width / height)]
    return Number(drawn.has(worldToIndex(grid, indexToWorld(other, index)).map(Math.round).join()))
  })
  return { grid: other, voxels }
}

const mask = maskOn(grid)
const shifted = (mm) => ({ ...mask, grid: { ...grid, originMm: [-90, 40, 12 + mm] } })

test('a cropped mask in any of the 48 orientations is placed without loss or remark', () => {
  const layouts = orientationsOf(grid)
  expect(new Set(layouts.map(({ direction }) => direction.join())).size).toBe(48)
  for (const layout of layouts) {
    const other = maskOn({ ...layout, originMm: layout.originMm.map(Math.fround) })
    expect(placeMask(crop(other, boundingBox(other)), grid)).toEqual({
      mask,
      resampled: false,
      notes: [],
    })
    expect(orient(other).voxels).toEqual(mask.voxels)
    expect(layout.spacingMm[sliceAxisOf(layout, 'axial')]).toBe(3)
    expect(layout.spacingMm[sliceAxisOf(layout, 'sagittal')]).toBe(0.8)
  }
})

test('a mask on finer voxels, or shifted by part of one, is resampled and says so', () => {
  const finer = maskOn({ ...grid, size: [21, 6, 5], spacingMm: [0.8 / 3, 1.1, 3] })
  for (const other of [finer, shifted(1)]) {
    expect(placeMask(other, grid)).toEqual({
      mask,
      resampled: true,
      notes: [expect.stringContaining('resampled')],
    })
  }
})

test('voxels that fall outside the image are counted', () => {
  expect(placeMask(shifted(6), grid).notes).toEqual([expect.stringContaining('1 of its 5 voxels')])
})

test('a mask that lies elsewhere is refused with both extents', () => {
  expect(() => placeMask(shifted(100), grid, 'm.nii')).toThrow(
    /m\.nii lies outside.*z 115\.0 to 121\.0 mm.*z 12\.0 to 24\.0 mm/,
  )
})

test('a segmentation keeps its layers and labels', () => {
  const other = maskOn(orientationsOf(grid)[29])
  const scaled = ({ voxels }) => Uint16Array.from(voxels, (value) => 300 * value)
  const labels = [{ value: 300, name: 'oedema', layer: 1 }]
  const placed = placeSegmentation(
    { grid: other.grid, layers: [other.voxels, scaled(other)], labels },
    grid,
  )
  expect(placed.segmentation).toEqual({ grid, layers: [mask.voxels, scaled(mask)], labels })
})
