import { expect, test } from 'vitest'
import { deformer } from '../../../main/engine/registration/deform'
import { warp } from '../../../main/engine/registration/warp'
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
