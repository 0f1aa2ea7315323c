import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { identityDirection, voxelCount } from '../../../main/engine/image/volume'
import { deriveRegions } from '../../../main/engine/regions/derive'
import { countInside } from '../../../main/engine/regions/sets'
import { regionNeeds, regionSettings } from '../../../main/engine/regions/settings'
import { shareAcrossMidline } from '../../../main/engine/regions/sides'
import { moveGrid } from '../../../main/engine/registration/transform'
import { rigidAbout } from '../../support/misalign'

const whole = {
  size: [40, 36, 14],
  spacingMm: [1, 1, 2],
  originMm: [-19.5, -17.5, -13],
  direction: identityDirection,
}
const sliceAt = (z) => ({ ...whole, size: [40, 36, 1], originMm: [-19.5, -17.5, z] })
const midline = { normal: [1, 0, 0], offsetMm: 0, tumourSide: 'left' }

function pointsOf(grid) {
  const [width, height] = grid.size
  return Array.from({ length: voxelCount(grid) }, (_, at) =>
    indexToWorld(grid, [
      at % width,
      Math.floor(at / width) % height,
      Math.floor(at / width / height),
    ]),
  )
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2])
const paint = (grid, valueAt) => Uint8Array.from(pointsOf(grid), valueAt)

/** A spherical brain, and a tumour of a core within oedema. */
function anatomyOn(grid, centre = [8, 2, 1], radiusMm = 6.2) {
  const layer = paint(grid, (p) => (apart(p, centre) < 3 ? 4 : apart(p, centre) < radiusMm ? 2 : 0))
  const labels = [
    { value: 2, name: 'oedema', layer: 0 },
    { value: 4, name: 'Enhancing', layer: 0 },
  ]
  const brain = { grid, voxels: paint(grid, (p) => apart(p, [0, 0, 0]) < 16.7) }
  return { segmentation: { grid, layers: [layer], labels }, brain, midline }
}

const derive = (definitions, anatomy) => deriveRegions(regionSettings.parse(definitions), anatomy)

describe('regions', () => {
  it('gives the thirteen regions of the survival method as their definitions do, point by point', () => {
    const grid = sliceAt(1)
    const anatomy = anatomyOn(grid)
    const { masks } = derive(
      [
        { name: 'brain', use: 'brain' },
        { name: 'inner', use: 'labels', within: 'brain' },
        { name: 'brain&notum', use: 'difference', of: 'brain', without: 'inner' },
        { name: 'border', use: 'border', of: 'inner', width: 0.4, unit: 'depth', within: 'brain' },
        { name: 'outer', use: 'ring', of: 'inner', width: 0.4, unit: 'depth', within: 'brain' },
        { name: 'rim', use: 'rim', of: 'brain', width: 0.3, unit: 'depth', within: 'brain&notum' },
        { name: 'rim&outer', use: 'intersection', of: ['rim', 'outer'] },
        { name: 'ipsirim', use: 'intersection', of: ['rim', 'ipsibrain'] },
        { name: 'ipsirim&outer', use: 'intersection', of: ['ipsirim', 'outer'] },
        { name: 'contrarim', use: 'intersection', of: ['rim', 'contrabrain'] },
        { name: 'ipsibrain', use: 'hemisphere', side: 'ipsilateral' },
        { name: 'ipsibrain&notum', use: 'difference', of: 'ipsibrain', without: 'inner' },
        { name: 'contrabrain', use: 'hemisphere', side: 'contralateral' },
      ],
      anatomy,
    )
    const points = pointsOf(grid)
    const tumour = [...anatomy.segmentation.layers[0]].map(Boolean)
    const brain = [...anatomy.brain.voxels].map(Boolean)
    const toOtherSide = (set) =>
      points.map((p, i) =>
        Math.min(...points.filter((_, j) => set[j] !== set[i]).map((q) => apart(p, q))),
      )
    const [fromTumour, fromBrain] = [tumour, brain].map(toOtherSide)
    const d = Math.max(...fromTumour.filter((_, i) => tumour[i]))
    const b = Math.max(...fromBrain.filter((_, i) => brain[i]))
    const near = (i) => fromTumour[i] <= 0.4 * d
    const rim = (i) => !tumour[i] && fromBrain[i] <= 0.3 * b
    const left = (i) => points[i][0] > 0
    const expected = {
      brain: () => true,
      inner: (i) => tumour[i],
      'brain&notum': (i) => !tumour[i],
      border: near,
      outer: (i) => near(i) && !tumour[i],
      rim,
      'rim&outer': (i) => rim(i) && near(i),
      ipsirim: (i) => rim(i) && left(i),
      'ipsirim&outer': (i) => rim(i) && left(i) && near(i),
      contrarim: (i) => rim(i) && !left(i),
      ipsibrain: left,
      'ipsibrain&notum': (i) => left(i) && !tumour[i],
      contrabrain: (i) => !left(i),
    }
    expect([...masks.keys()]).toEqual(Object.keys(expected))
    for (const [name, holds] of Object.entries(expected)) {
      expect(countInside(masks.get(name)), name).toBeGreaterThan(0)
      expect([...masks.get(name).voxels], name).toEqual(
        points.map((_, i) => Number(brain[i] && holds(i))),
      )
    }
  })

  it('picks labels by value or by name in any case, and says which are absent', () => {
    const anatomy = anatomyOn(whole)
    const { masks, notes } = derive(
      [
        { name: 'a', use: 'labels', labels: ['enhancing'] },
        { name: 'b', use: 'labels', labels: [2, 3], extract: false },
        { name: '__proto__', use: 'union', of: ['a', 'b'] },
      ],
      anatomy,
    )
    const [layer] = anatomy.segmentation.layers
    expect([...masks.keys()]).toEqual(['a', '__proto__'])
    expect(masks.get('a').voxels).toEqual(layer.map((value) => Number(value === 4)))
    expect(masks.get('__proto__').voxels).toEqual(layer.map((value) => Number(value > 0)))
    expect(notes).toEqual([
      expect.stringMatching(
        /^The region "\w+" needs the label "3", but the mask has only "2 \(oedema\)", "4 \(Enhancing\)"\.$/,
      ),
    ])
  })

  it('mirrors, shifts and trims a region, in 3D and in a slice', () => {
    const definitions = (shiftMm) => [
      { name: 'tumour', use: 'labels' },
      { name: 'normal', use: 'mirror', of: 'tumour', shiftMm },
    ]
    const within = (min, max) => fc.integer({ min, max })
    const property = fc.property(
      within(2, 14),
      within(-6, 6),
      within(-4, 4),
      fc.boolean(),
      (x, dx, dy, flat) => {
        const grid = flat ? sliceAt(3) : whole
        const centre = [x, 2, 1]
        const anatomy = { ...anatomyOn(grid, centre), mirrorShiftMm: [0, dy, 0] }
        const normal = derive(definitions([dx, 0, 0]), anatomy).masks.get('normal')
        const expected = paint(grid, (p) => {
          const source = [dx - p[0], p[1] - dy, p[2]]
          const isMirrored = apart(source, centre) < 6.2 && Math.abs(source[0]) < 20
          return isMirrored && p[0] < 0 && apart(p, [0, 0, 0]) < 16.7 && apart(p, centre) >= 6.2
        })
        expect(Buffer.compare(normal.voxels, expected)).toBe(0)
      },
    )
    fc.assert(property, { seed: 5, numRuns: 12 })
  })

  it('splits an oblique grid at the midline in the world, and keeps the side in a slice with no tumour', () => {
    const grid = moveGrid(sliceAt(-9), [rigidAbout(sliceAt(-9), [0, 0, 30])])
    const anatomy = {
      ...anatomyOn(grid),
      midline: { normal: [0.8, 0.6, 0], offsetMm: 2, tumourSide: 'right' },
    }
    const { masks } = derive(
      [
        { name: 'ipsi', use: 'hemisphere', side: 'ipsilateral' },
        { name: 'tumour', use: 'labels' },
        { name: 'ring', use: 'ring', of: 'tumour', width: 0.4, unit: 'depth' },
      ],
      anatomy,
    )
    const expected = paint(grid, (p) => apart(p, [0, 0, 0]) < 16.7 && 0.8 * p[0] + 0.6 * p[1] < 2)
    expect(masks.get('ipsi').voxels).toEqual(expected)
    expect(countInside(masks.get('ring'))).toBe(0)
  })

  it('measures the share of a region across the midline', () => {
    const box = {
      grid: whole,
      voxels: paint(whole, ([x, y]) => x > -2 && x < 8 && Math.abs(y) < 3),
    }
    expect(shareAcrossMidline(box, midline)).toBeCloseTo(0.2, 12)
    expect(shareAcrossMidline({ grid: whole, voxels: paint(whole, () => 0) }, midline)).toBeNaN()
  })

  it('asks for a brain and a midline only where a region uses them', () => {
    expect(regionNeeds(regionSettings.parse(undefined))).toEqual({})
    const sided = regionSettings.parse([{ name: 'left', use: 'hemisphere', side: 'left' }])
    expect(regionNeeds(sided)).toEqual({ brain: true, midline: true })
  })

  it.each([
    [[{ name: 'a', use: 'ring', of: 'b', width: 3 }], /refers to "b", but the regions are: a/],
    [[{ name: 'a', use: 'brain', within: 'a' }], /in a circle: a/],
    [
      [
        { name: 'a', use: 'brain' },
        { name: 'a', use: 'labels' },
      ],
      /Two regions are named "a"/,
    ],
    [[{ name: 'a', use: 'brain', extract: false }], /At least one region/],
    [[{ name: 'a', use: 'labels', lables: [1] }], /lables/],
  ])('refuses %j', (definitions, message) => {
    expect(regionSettings.safeParse(definitions).error.issues[0].message).toMatch(message)
  })
})
