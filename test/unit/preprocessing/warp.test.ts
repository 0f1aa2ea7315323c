import { expect, test } from 'vitest'
import { deformer } from '../../../main/engine/registration/deform'
import { moveGrid } from '../../../main/engine/registration/transform'
import { warp } from '../../../main/engine/registration/warp'
import { interpolateTissue, warpScan } from '../../../main/engine/registration/warp-scan'
import { Random } from '../../../main/engine/statistics/random'
import { generatedImage, gridOf, largestGap } from '../../support/generated-image'
import { rigidAbout } from '../../support/misalign'

const random = new Random('warp')
const lattice = { ...gridOf([5, 4, 6], [10, 10, 10]), originMm: [-10, -10, -10] }
const displacementsMm = [0, 1, 2].map(() => Array.from({ length: 120 }, () => random.normal()))
const deformation = { kind: 'bspline', lattice, displacementsMm }

const basis = (t) => (Math.max(0, 2 - Math.abs(t)) ** 3 - 4 * Math.max(0, 1 - Math.abs(t)) ** 3) / 6

test('a deformation is the sum of a B-spline at each control point, held past the edge', () => {
  for (let trial = 0; trial < 50; trial++) {
    const point = [0, 1, 2].map(() => 50 * random.uniform() - 10)
    const [x, y, z] = point.map((mm, axis) =>
      Math.min(Math.max(mm / 10 + 1, 1), lattice.size[axis] - 2),
    )
    const weight = (n) =>
      basis(x - (n % 5)) * basis(y - (Math.floor(n / 5) % 4)) * basis(z - Math.floor(n / 20))
    const expected = point.map((mm, axis) =>
      displacementsMm[axis].reduce((sum, part, n) => sum + part * weight(n), mm),
    )
    const moved = Float64Array.from(point)
    deformer(deformation)(moved)
    expect(largestGap(moved, expected)).toBeLessThan(1e-12)
  }
})

const image = generatedImage([13, 11, 7], [0.8, 1.1, 2])

test.for([
  ['turn', rigidAbout(image.grid, [10, -5, 20])],
  ['deformation', deformation],
])('the wanted voxels of a %s are those of the whole', ([, step]) => {
  const wanted = Uint8Array.from(image.voxels, (_, at) =>
    Number(at > 200 && random.uniform() < 0.1),
  )
  const read = (...only) =>
    warp(image, image.grid, [step], 'cubic', NaN, ...only).voxels.filter((_, at) => wanted[at])
  expect(read(wanted)).toEqual(read())
})

/** Noise within a ball, and 0 around it. */
function strippedScan(size, spacingMm) {
  const [width, height, depth] = size
  const voxels = Int16Array.from({ length: width * height * depth }, (_, at) => {
    const place = [
      (at % width) / width,
      (Math.floor(at / width) % height) / height,
      at / width / height / depth,
    ]
    return Math.hypot(...place.map((share) => share - 0.5)) < 0.3 ? 500 + random.integer(500) : 0
  })
  return { grid: gridOf(size, spacingMm), voxels }
}

const withGaps = {
  grid: image.grid,
  voxels: Float32Array.from(image.voxels, (value, at) => (at % 37 ? value : NaN)),
}

test.for([
  ['a scan', image],
  ['a scan with missing voxels', withGaps],
  ['a single slice', generatedImage([9, 14, 1], [1, 1, 8])],
  ['two slices', generatedImage([2, 9, 14], [5, 1, 1])],
  ['a stripped scan', strippedScan([61, 50, 45], [1, 1.2, 1.5])],
])('the kernel moves %s as the plain spline does, but keeps a blank', ([, scan]) => {
  const largest = Math.max(...new Set(scan.voxels.filter(Number.isFinite).map(Math.abs)))
  const nonZero = {
    grid: scan.grid,
    voxels: Uint8Array.from(scan.voxels, (value) => +(value !== 0)),
  }
  for (let trial = 0; trial < 4; trial++) {
    const some = (most) => [0, 1, 2].map(() => most * (2 * random.uniform() - 1))
    const transform = [rigidAbout(scan.grid, some([0, 3, 30, 180][trial]), some(2))]
    const near = warp(nonZero, scan.grid, transform, 'linear', 1).voxels
    const plain = warp(scan, scan.grid, transform, 'cubic', -1).voxels
    const found = warpScan(scan, scan.grid, transform, -1).voxels
    const errors = found.map((value, at) =>
      Object.is(value, plain[at]) ? 0 : Math.abs(value - (near[at] > 0 ? plain[at] : 0)),
    )
    expect(errors.filter((error) => !(error < 1e-4 * largest))).toHaveLength(0)
  }
})

test('a scan that is only flipped keeps its values exactly', () => {
  const flip = [rigidAbout(image.grid, [0, 0, 180])]
  const { voxels } = warpScan(image, image.grid, flip, NaN)
  expect(voxels).toEqual(warp(image, image.grid, flip, 'nearest', NaN).voxels)
})

test('a scan that is taken in slabs shows no seam', () => {
  const tall = generatedImage([9, 8, 170], [1, 1, 1])
  const transform = [rigidAbout(tall.grid, [1, -2, 20], [0.3, 0.2, 0.5])]
  const [whole, inSlabs] = [1e9, 1].map((slabVoxels) => {
    const target = {
      grid: moveGrid(tall.grid, transform),
      voxels: new Float32Array(tall.voxels.length),
    }
    interpolateTissue(tall, target, undefined, slabVoxels)
    return target.voxels
  })
  expect(largestGap(inSlabs, whole)).toBeLessThan(1e-4 * Math.max(...whole))
})
