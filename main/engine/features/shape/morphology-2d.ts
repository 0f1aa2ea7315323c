import * as z from 'zod'
import { family, type Feature, featureChoice, once } from '../family'
import { stackingAxis, texturePlanes } from '../texture/directions'
import { axisFeatures } from './morphology'
import { type Shape, shapeOf } from './shape'

interface Outline extends Shape {
  readonly sliceAxis: number
  readonly pixelMm2: number
  readonly areaMm2: number
  readonly perimeterMm: number
}

/** The bit of a cube's case that steps along x, y and z. */
const cornerBits = [4, 1, 2]

/** Marching squares, read from the cubes that have the slice as their first face. */
function outlineOf(shape: Shape, sliceAxis: number): Outline {
  const { cases } = shape.surface()
  const [u, v] = [(sliceAxis + 1) % 3, (sliceAxis + 2) % 3]
  const { spacingMm } = shape.outline.grid
  const cut = Math.hypot(spacingMm[u], spacingMm[v]) / 2
  const ring = [0, cornerBits[u], cornerBits[u] + cornerBits[v], cornerBits[v]]
  let pixels = 0
  let perimeterMm = 0
  for (let square = 1; square < 16; square++) {
    const corners = ring.filter((_, n) => (square >> n) & 1)
    const count = cases[4 * corners.reduce((bits, corner) => bits | (1 << corner), 0)]
    const diagonal = square === 5 || square === 10
    const side = square === 3 || square === 12 ? spacingMm[u] : spacingMm[v]
    pixels += count * (diagonal ? 1 / 4 : [0, 1 / 8, 1 / 2, 7 / 8, 1][corners.length])
    perimeterMm += count * (diagonal ? 2 * cut : [0, cut, side, cut, 0][corners.length])
  }
  const pixelMm2 = spacingMm[u] * spacingMm[v]
  return { ...shape, sliceAxis, pixelMm2, areaMm2: pixels * pixelMm2, perimeterMm }
}

function circularity({ areaMm2, perimeterMm }: Outline): number {
  return (2 * Math.sqrt(Math.PI * areaMm2)) / perimeterMm
}

const features: Feature<Outline>[] = [
  {
    id: 'area',
    name: 'Area (outline)',
    pyradiomics: 'MeshSurface',
    doc: 'A, the area within the outline, in mm².',
    isSize: true,
    compute: ({ areaMm2 }) => areaMm2,
  },
  {
    id: 'area_approx',
    name: 'Area (pixel counting)',
    pyradiomics: 'PixelSurface',
    doc: 'The number of pixels times the area of one, in mm².',
    isSize: true,
    compute: ({ outline, pixelMm2 }) => outline.voxelCount * pixelMm2,
  },
  {
    id: 'perimeter',
    name: 'Perimeter',
    pyradiomics: 'Perimeter',
    doc: 'P, the length of the outline, in mm.',
    isSize: true,
    compute: ({ perimeterMm }) => perimeterMm,
  },
  {
    id: 'pa',
    name: 'Perimeter to area ratio',
    pyradiomics: 'PerimeterSurfaceRatio',
    doc: 'P / A, per mm. High for a small or irregular region.',
    compute: ({ perimeterMm, areaMm2 }) => perimeterMm / areaMm2,
  },
  {
    id: 'circularity',
    name: 'Circularity',
    pyradiomics: 'Sphericity',
    doc: '2 √(π A) / P. 1 for a circle.',
    compute: circularity,
  },
  {
    id: 'circ_dispr',
    name: 'Circular disproportion',
    pyradiomics: 'SphericalDisproportion',
    onRequestIn: 'pyradiomics',
    doc: 'P divided by the perimeter of a circle of area A.',
    compute: (outline) => 1 / circularity(outline),
  },
  {
    id: 'diam',
    name: 'Maximum diameter',
    pyradiomics: 'MaximumDiameter',
    doc: 'The greatest distance between two vertices of the outline, in mm.',
    isSize: true,
    compute: ({ planarDiameterMm, sliceAxis }) => planarDiameterMm(sliceAxis),
  },
  ...axisFeatures.map(({ ibsi: _, ...feature }) => feature),
]

export const morphology2d = family({
  id: 'morphology2d',
  version: 1,
  title: 'Morphology in one slice',
  shortTitle: 'slice',
  tag: 'morph2d',
  pyradiomics: 'shape2D',
  doc: 'The size and shape of a region that lies in one slice, from a marching-squares outline of area A and perimeter P.',
  params: z.strictObject({
    features: featureChoice(features),
    plane: z.enum(texturePlanes).default('axial').describe('The plane of the slice.'),
  }),
  features,
  ofShape: true,
  absentWhen: 'the region lies in more than one slice',
  variants: ({ plane }, { convention }) =>
    once((sample) => {
      const axis = stackingAxis(sample.outline.grid, plane)
      return sample.outline.box.size[axis] > 1 ? null : outlineOf(shapeOf(sample, convention), axis)
    }),
})
