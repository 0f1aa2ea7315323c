import * as z from 'zod'
import { vec3, voxelVolumeMm3 } from '../../image/volume'
import { family, type Feature, featureChoice, once } from '../family'
import { cuboid } from './enclosures'
import { diameterMm } from './furthest-pair'
import { centreOfMassMm } from './moments'
import { type Shape, shapeOf } from './shape'
import type { Solid } from './surface'
import { minus } from './vectors'

const oneVoxel = 'the region is a single voxel'

function sphericity({ mesh }: Shape): number {
  return Math.cbrt(36 * Math.PI * mesh().volumeMm3 ** 2) / mesh().areaMm2
}

function densities(
  id: string,
  enclosure: string,
  [volumeCode, areaCode]: [string, string],
  solidOf: (shape: Shape) => Solid,
  more: Partial<Feature<Shape>> = {},
): Feature<Shape>[] {
  return [
    {
      id: `vol_dens_${id}`,
      name: `Volume density (${enclosure})`,
      ibsi: volumeCode,
      doc: `V divided by the volume of the ${enclosure}. Near 1 where the region fills it.`,
      compute: (shape) => shape.mesh().volumeMm3 / solidOf(shape).volumeMm3,
      ...more,
    },
    {
      id: `area_dens_${id}`,
      name: `Area density (${enclosure})`,
      ibsi: areaCode,
      doc: `A divided by the area of the ${enclosure}. High where the surface is folded.`,
      compute: (shape) => shape.mesh().areaMm2 / solidOf(shape).areaMm2,
      ...more,
    },
  ]
}

export const axisFeatures: Feature<Shape>[] = [
  {
    id: 'pca_maj_axis',
    name: 'Major axis length',
    ibsi: 'TDIC',
    pyradiomics: 'MajorAxisLength',
    doc: '4 √λ₁, in mm, where λ are the principal variances of the voxel centres.',
    undefinedWhen: oneVoxel,
    isSize: true,
    compute: ({ axesMm }) => axesMm()[0],
  },
  {
    id: 'pca_min_axis',
    name: 'Minor axis length',
    ibsi: 'P9VJ',
    pyradiomics: 'MinorAxisLength',
    doc: '4 √λ₂, in mm.',
    undefinedWhen: oneVoxel,
    isSize: true,
    compute: ({ axesMm }) => axesMm()[1],
  },
  {
    id: 'pca_elongation',
    name: 'Elongation',
    ibsi: 'Q3CK',
    pyradiomics: 'Elongation',
    doc: '√(λ₂ / λ₁). 1 for a round region, and near 0 for a long one.',
    undefinedWhen: oneVoxel,
    compute: ({ axesMm }) => axesMm()[1] / axesMm()[0],
  },
]

const features: Feature<Shape>[] = [
  {
    id: 'volume',
    name: 'Volume (mesh)',
    ibsi: 'RNU0',
    pyradiomics: 'MeshVolume',
    doc: 'V, the volume within the mesh, in mm³.',
    isSize: true,
    compute: ({ mesh }) => mesh().volumeMm3,
  },
  {
    id: 'vol_approx',
    name: 'Volume (voxel counting)',
    ibsi: 'YEKZ',
    pyradiomics: 'VoxelVolume',
    doc: 'The number of voxels times the volume of one, in mm³.',
    isSize: true,
    compute: ({ outline }) => outline.voxelCount * voxelVolumeMm3(outline.grid),
  },
  {
    id: 'area_mesh',
    name: 'Surface area',
    ibsi: 'C0JK',
    pyradiomics: 'SurfaceArea',
    doc: 'A, the area of the mesh, in mm².',
    isSize: true,
    compute: ({ mesh }) => mesh().areaMm2,
  },
  {
    id: 'av',
    name: 'Surface to volume ratio',
    ibsi: '2PR5',
    pyradiomics: 'SurfaceVolumeRatio',
    doc: 'A / V, per mm. High for a small or irregular region.',
    compute: ({ mesh }) => mesh().areaMm2 / mesh().volumeMm3,
  },
  {
    id: 'comp_1',
    name: 'Compactness 1',
    ibsi: 'SKGS',
    pyradiomics: 'Compactness1',
    onRequestIn: 'pyradiomics',
    doc: 'V / √(π A³). 1 / 6π for a sphere, and less for any other shape.',
    compute: (shape) => sphericity(shape) ** 1.5 / (6 * Math.PI),
  },
  {
    id: 'comp_2',
    name: 'Compactness 2',
    ibsi: 'BQWJ',
    pyradiomics: 'Compactness2',
    onRequestIn: 'pyradiomics',
    doc: '36π V² / A³. 1 for a sphere.',
    compute: (shape) => sphericity(shape) ** 3,
  },
  {
    id: 'sph_dispr',
    name: 'Spherical disproportion',
    ibsi: 'KRCK',
    pyradiomics: 'SphericalDisproportion',
    onRequestIn: 'pyradiomics',
    doc: 'A divided by the area of a sphere of volume V.',
    compute: (shape) => 1 / sphericity(shape),
  },
  {
    id: 'sphericity',
    name: 'Sphericity',
    ibsi: 'QCFX',
    pyradiomics: 'Sphericity',
    doc: '∛(36π V²) / A. 1 for a sphere, and lower as the surface grows irregular.',
    compute: sphericity,
  },
  {
    id: 'asphericity',
    name: 'Asphericity',
    ibsi: '25C7',
    doc: '∛(A³ / 36π V²) − 1. 0 for a sphere.',
    compute: (shape) => 1 / sphericity(shape) - 1,
  },
  {
    id: 'com',
    name: 'Centre of mass shift',
    ibsi: 'KLMA',
    doc: 'The distance in mm from the centre to the centre weighted by intensity. High where one side is brighter.',
    undefinedWhen: 'the intensities sum to 0',
    readsValues: true,
    compute: ({ sample, centreMm }) =>
      Math.hypot(...minus(centreMm(), centreOfMassMm(sample.region, sample.distribution().values))),
  },
  {
    id: 'diam',
    name: 'Maximum 3D diameter',
    ibsi: 'L0JK',
    pyradiomics: 'Maximum3DDiameter',
    doc: 'The greatest distance between two vertices of the mesh, in mm.',
    isSize: true,
    compute: ({ extremes, outline }) => diameterMm(extremes(), outline.grid.spacingMm),
  },
  ...[
    ['yz', 'Row'],
    ['xz', 'Column'],
    ['xy', 'Slice'],
  ].map(([plane, word], axis): Feature<Shape> => ({
    id: `diam_${plane}`,
    name: `Maximum 2D diameter (${plane})`,
    pyradiomics: `Maximum2DDiameter${word}`,
    doc: `The greatest distance between two vertices in one ${plane} plane of the voxel grid, in mm.`,
    isSize: true,
    compute: ({ planarDiameterMm }) => planarDiameterMm(axis),
  })),
  ...axisFeatures,
  {
    id: 'pca_least_axis',
    name: 'Least axis length',
    ibsi: '7J51',
    pyradiomics: 'LeastAxisLength',
    doc: '4 √λ₃, in mm.',
    undefinedWhen: oneVoxel,
    isSize: true,
    compute: ({ axesMm }) => axesMm()[2],
  },
  {
    id: 'pca_flatness',
    name: 'Flatness',
    ibsi: 'N17B',
    pyradiomics: 'Flatness',
    doc: '√(λ₃ / λ₁). 1 for a round region, and 0 for a flat one.',
    undefinedWhen: oneVoxel,
    compute: ({ axesMm }) => axesMm()[2] / axesMm()[0],
  },
  ...densities('aabb', 'axis-aligned bounding box', ['PBX1', 'R59B'], ({ outline: { grid } }) =>
    cuboid(vec3((axis) => grid.size[axis] * grid.spacingMm[axis])),
  ),
  ...densities('ombb', 'oriented bounding box', ['ZH1A', 'IQYR'], (shape) => shape.orientedBox(), {
    onRequestIn: 'ibsi',
  }),
  ...densities(
    'aee',
    'ellipsoid of the principal axes',
    ['6BDE', 'RDD2'],
    (shape) => shape.principalEllipsoid(),
    { undefinedWhen: 'the voxel centres lie in one plane' },
  ),
  ...densities(
    'mvee',
    'least enclosing ellipsoid',
    ['SWZ1', 'BRI8'],
    (shape) => shape.enclosingEllipsoid(),
    { onRequestIn: 'ibsi' },
  ),
  ...densities('conv_hull', 'convex hull', ['R3ER', '7T7F'], (shape) => shape.hull()),
  {
    id: 'integ_int',
    name: 'Integrated intensity',
    ibsi: '99N0',
    doc: 'V times the mean intensity.',
    readsValues: true,
    compute: ({ mesh, sample }) => mesh().volumeMm3 * sample.distribution().mean,
  },
  {
    id: 'moran_i',
    name: "Moran's I",
    ibsi: 'N365',
    onRequestIn: 'ibsi',
    doc: 'N Σ w (x − μ)(x′ − μ) / (Σ w Σ (x − μ)²) over all pairs of voxels, with w = 1 / distance. Positive if nearby voxels are similar.',
    undefinedWhen: 'every voxel has the same value',
    readsValues: true,
    compute: ({ autocorrelation }) => autocorrelation().moran,
  },
  {
    id: 'geary_c',
    name: "Geary's C",
    ibsi: 'NPT7',
    onRequestIn: 'ibsi',
    doc: '(N − 1) Σ w (x − x′)² / (2 Σ w Σ (x − μ)²) over the same pairs. Below 1 if nearby voxels are similar.',
    undefinedWhen: 'every voxel has the same value',
    readsValues: true,
    compute: ({ autocorrelation }) => autocorrelation().geary,
  },
]

export const morphology = family({
  id: 'morphology',
  version: 1,
  title: 'Morphology',
  shortTitle: '',
  tag: 'morph',
  pyradiomics: 'shape',
  doc: "The region's size and shape, mostly from a marching-cubes mesh of volume V and area A.",
  params: z.strictObject({ features: featureChoice(features) }),
  features,
  ofShape: true,
  variants: (_, { convention }) => once((sample) => shapeOf(sample, convention)),
})
