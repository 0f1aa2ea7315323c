import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { components, largestComponent } from '../../../main/engine/image/components'
import { depthIn, distanceTo } from '../../../main/engine/image/distance'
import { dilate, erode, fillHoles } from '../../../main/engine/image/morphology'
import { anyMask, gridOf, largestGap } from '../../support/generated-image'

const indicesOf = ({ grid: { size }, voxels }) =>
  Array.from(voxels, (_, at) => [
    at % size[0],
    Math.floor(at / size[0]) % size[1],
    Math.floor(at / size[0] / size[1]),
  ])

describe.for([undefined, 0, 1, 2])('with slice axis %s', (sliceAxis) => {
  const sameSlice = (a, b) => sliceAxis === undefined || a[sliceAxis] === b[sliceAxis]
  const forAnyMask = (check) => fc.assert(fc.property(anyMask, check), { seed: 2, numRuns: 40 })

  function plainDistances(mask, value) {
    const indices = indicesOf(mask)
    const targets = indices.filter((_, at) => mask.voxels[at] === value)
    const between = (a, b) =>
      Math.hypot(...a.map((index, axis) => (index - b[axis]) * mask.grid.spacingMm[axis]))
    return indices.map((a) =>
      Math.min(...targets.filter((b) => sameSlice(a, b)).map((b) => between(a, b))),
    )
  }

  function plainLabels(mask, value, connectivity) {
    const indices = indicesOf(mask)
    const labels = new Int32Array(indices.length)
    const touch = (a, b) => {
      const steps = a.map((index, axis) => Math.abs(index - b[axis]))
      return (
        sameSlice(a, b) &&
        (connectivity === 'faces' ? steps[0] + steps[1] + steps[2] : Math.max(...steps)) === 1
      )
    }
    const flood = (at, label) => {
      labels[at] = label
      indices.forEach(
        (other, n) =>
          mask.voxels[n] === value && !labels[n] && touch(indices[at], other) && flood(n, label),
      )
    }
    let count = 0
    indices.forEach((_, at) => mask.voxels[at] === value && !labels[at] && flood(at, ++count))
    return labels
  }

  test('distances, dilation and erosion follow their definitions', () => {
    forAnyMask((mask) => {
      const [to, within] = [plainDistances(mask, 1), plainDistances(mask, 0)]
      expect(largestGap(distanceTo(mask, sliceAxis).voxels, to)).toBeLessThan(1e-12)
      expect(largestGap(depthIn(mask, sliceAxis).voxels, within)).toBeLessThan(1e-12)
      expect([...dilate(mask, 2.5, sliceAxis).voxels]).toEqual(to.map((mm) => Number(mm <= 2.5)))
      expect([...erode(mask, 1.1, sliceAxis).voxels]).toEqual(within.map((mm) => Number(mm > 1.1)))
    })
  })

  test.for(['faces', 'corners'])('components by %s are those of a flood fill', (connectivity) => {
    forAnyMask((mask) => {
      const { labels, sizes } = components(mask, connectivity, sliceAxis)
      expect(labels).toEqual(plainLabels(mask, 1, connectivity))
      expect(sizes).toEqual(sizes.map((_, n) => labels.filter((label) => label === n + 1).length))
    })
  })

  test('holes are the background that reaches no edge', () => {
    forAnyMask((mask) => {
      const { size } = mask.grid
      if (size.includes(1)) return
      const labels = plainLabels(mask, 0, 'faces')
      const onEdge = indicesOf(mask).map((index) =>
        index.some((n, axis) => axis !== sliceAxis && (n === 0 || n === size[axis] - 1)),
      )
      const open = new Set(labels.filter((label, at) => label && onEdge[at]))
      expect([...fillHoles(mask, sliceAxis).voxels]).toEqual(
        Array.from(labels, (label) => Number(!open.has(label))),
      )
    })
  })
})

test('a ring in a single slice is filled', () => {
  const ring = { grid: gridOf([3, 3, 1]), voxels: Uint8Array.of(0, 1, 0, 1, 0, 1, 0, 1, 0) }
  expect([...fillHoles(ring).voxels]).toEqual([0, 1, 0, 1, 1, 1, 0, 1, 0])
})

test('the largest component is kept', () => {
  const row = { grid: gridOf([6, 1, 1]), voxels: Uint8Array.of(1, 0, 1, 1, 0, 1) }
  expect([...largestComponent(row).voxels]).toEqual([0, 0, 1, 1, 0, 0])
})
