// The filters that slide a window or work on part of a slice, against their plain definitions.
import { expect, test } from 'vitest'
import { applyFilter } from '../../../main/engine/filters/apply'
import { foldIndex } from '../../../main/engine/image/boundary'
import { wholeBox } from '../../../main/engine/image/box'
import { generatedImage, largestGap } from '../../support/generated-image'

const responses = (choice, image, more = {}) =>
  [...applyFilter(choice, { image, box: wholeBox(image.grid), ...more })].map(
    ({ voxels }) => voxels,
  )

const range = (count) => Array.from({ length: count }, (_, n) => n)

/** With few values, so that there are flat windows and gradients at right angles. */
function coarseImage(size, spacingMm = [1, 1, 1]) {
  const { grid, voxels } = generatedImage(size, spacingMm)
  return { grid, voxels: voxels.map((value, at) => (at % size[0] < 5 ? 40 : 40 * (value % 3))) }
}

test.for([
  [generatedImage([23, 9, 2]), { windowVoxels: 5 }],
  [generatedImage([14, 13, 1]), { windowVoxels: 11, greyLevels: 1024 }],
  [generatedImage([8, 5, 1]), { windowVoxels: 51, greyLevels: 2 }],
  [coarseImage([17, 8, 2]), { windowVoxels: 3, range: [10, 70] }],
  [generatedImage([1, 7, 1]), {}],
  [generatedImage([7, 1, 1]), {}],
])("running sums give Haralick's features of each window's own matrix (%#)", ([image, params]) => {
  const choice = { use: 'haralick', ...params }
  const plain = responses(choice, image, { lastDigitsMatter: true })
  responses(choice, image).forEach((map, n) => {
    const size = Math.max(1, ...plain[n].map(Math.abs))
    expect(largestGap(map, plain[n])).toBeLessThan(1e-12 * size)
  })
})

test.for([
  [generatedImage([21, 6, 2], [1, 2.5, 1]), 3],
  [coarseImage([18, 11, 1]), 9],
  [coarseImage([7, 4, 1], [0.5, 1.5, 1]), 19],
])("a sector's share is that of the window's gradients in it (%#)", ([image, side]) => {
  const { size, spacingMm } = image.grid
  const valueAt = (x, y, z) =>
    image.voxels[
      foldIndex(x, size[0], 'nearest') + size[0] * (foldIndex(y, size[1], 'nearest') + size[1] * z)
    ]
  const degreesAt = (x, y, z) => {
    const dx = (valueAt(x + 1, y, z) - valueAt(x - 1, y, z)) / spacingMm[0]
    const dy = (valueAt(x, y + 1, z) - valueAt(x, y - 1, z)) / spacingMm[1]
    return dx || dy ? ((Math.atan2(dy, dx) * 180) / Math.PI + 360 + 1e-10) % 360 : NaN
  }
  const windows = range(image.voxels.length).map((at) => {
    const [x, y, z] = [at % size[0], Math.floor(at / size[0]) % size[1], at / size[0] / size[1]]
    return range(side * side).map((n) =>
      degreesAt(
        foldIndex(x + (n % side) - (side >> 1), size[0], 'mirror'),
        foldIndex(y + Math.floor(n / side) - (side >> 1), size[1], 'mirror'),
        Math.floor(z),
      ),
    )
  })
  const choice = { use: 'gradient-orientation', windowVoxels: side }
  for (const { name, voxels } of applyFilter(choice, { image, box: wholeBox(image.grid) })) {
    const [from, to] = name.split('-').slice(1).map(Number)
    const shares = windows.map(
      (angles) => angles.filter((angle) => angle >= from && angle < to + 1).length / side ** 2,
    )
    expect([...voxels]).toEqual(shares)
  }
})

test.for([
  [13, 10],
  [2, 9],
  [1, 3],
])("the pyramid's bands of %i x %i are those of whole blurred slices", ([width, height]) => {
  const transposed = (rows) => rows[0].map((_, x) => rows.map((row) => row[x]))
  const blur = (line, gain) =>
    line.length === 1
      ? line
      : line.map((_, n) =>
          [1, 4, 6, 4, 1].reduce(
            (sum, weight, k) =>
              sum + (gain * weight * line[foldIndex(n + k - 2, line.length, 'reflect')]) / 16,
            0,
          ),
        )
  const halve = (line) => blur(line, 1).filter((_, n) => n % 2 === 0)
  const double = (length) => (line) =>
    blur(
      range(length).map((n) => (n % 2 ? 0 : line[n / 2])),
      2,
    )
  const reduce = (rows) => transposed(transposed(rows.map(halve)).map(halve))
  const expand = (rows, like) =>
    transposed(transposed(rows.map(double(like[0].length))).map(double(like.length)))

  const image = generatedImage([width, height, 1])
  const levels = [range(height).map((y) => [...image.voxels.slice(y * width, (y + 1) * width)])]
  const found = responses({ use: 'laplacian-pyramid' }, image)
  for (const n of range(3)) {
    levels.push(reduce(levels[n]))
    const smooth = expand(levels[n + 1], levels[n])
    const band = levels[n].map((row, y) => row.map((value, x) => value - smooth[y][x]))
    expect(largestGap(found[n], levels.slice(0, n).reduceRight(expand, band).flat())).toBeLessThan(
      1e-11,
    )
  }
})
