import fc from 'fast-check'
import { permuteGrid } from '../../main/engine/image/orient'
import { identityDirection } from '../../main/engine/image/volume'

export const gridOf = (size, spacingMm = [1, 1, 1], originMm = [0, 0, 0]) => ({
  size,
  spacingMm,
  originMm,
  direction: identityDirection,
})

/** A synthetic ramp plus noise, in whole numbers, so that any language can make the same image. */
export function generatedImage(size, spacingMm = [1, 1, 1]) {
  let state = 1
  const voxels = Float64Array.from({ length: size[0] * size[1] * size[2] }, (_, at) => {
    state = (state * 16807) % 2147483647
    return (state % 120) + 3 * (at % size[0]) + 2 * (Math.floor(at / size[0]) % size[1]) - 20
  })
  return { grid: gridOf(size, spacingMm), voxels }
}

const orders = ['012', '021', '102', '120', '201', '210'].map((order) => [...order].map(Number))

/** The 48 ways in which a file can lay out the same voxels. */
export const orientationsOf = (grid) =>
  orders.flatMap((axes) =>
    Array.from({ length: 8 }, (_, bits) =>
      permuteGrid(
        grid,
        axes,
        [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? -1 : 1)),
      ),
    ),
  )

/** Small masks of any density, on voxels that are not cubes. */
export const anyMask = fc
  .tuple(
    fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 3, maxLength: 3 }),
    fc.integer({ min: 0, max: 10 }),
  )
  .chain(([size, density]) => {
    const length = size[0] * size[1] * size[2]
    return fc
      .array(fc.noBias(fc.nat(9)), { minLength: length, maxLength: length })
      .map((draws) => ({
        grid: gridOf(size, [0.7, 1.1, 2.5]),
        voxels: Uint8Array.from(draws, (draw) => Number(draw < density)),
      }))
  })

export const largestGap = (a, b) => {
  if (a.length !== b.length) return Infinity
  let most = 0
  for (let at = 0; at < a.length; at++)
    if (!Object.is(a[at], b[at])) most = Math.max(most, Math.abs(a[at] - b[at]))
  return most
}

/** How the peers' fixtures summarise an image: evenly spaced voxels, then the root mean square of all. */
export function summary(voxels, count) {
  const spaced = Array.from(
    { length: count },
    (_, n) => voxels[Math.round((n * (voxels.length - 1)) / (count - 1))],
  )
  return [
    ...spaced,
    Math.sqrt(voxels.reduce((sum, value) => sum + value * value, 0) / voxels.length),
  ]
}
