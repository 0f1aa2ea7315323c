// Pairs of scans with a known move between them, made from the reference data.
import { readdirSync } from 'node:fs'
import { crop } from '../../main/engine/image/box'
import { type Vec3, vec3, type Volume } from '../../main/engine/image/volume'
import { typicalRange } from '../../main/engine/intensity/levels'
import { type Linear, translation } from '../../main/engine/registration/transform'
import { Random } from '../../main/engine/statistics/random'
import { readVolume } from '../../main/formats/image'
import { rescan, rigidAbout } from '../support/misalign'
import { referencePath } from '../support/reference-data'

export interface Pair {
  readonly fixed: Volume
  readonly moving: Volume
  readonly truth: Linear
}

const patients = readdirSync(referencePath('glioma')).filter((name) => name.startsWith('Brats'))
export const fourSequenceGliomas = [
  'Brats18_CBICA_ABM_1',
  'Brats18_TCIA01_201_1',
  'Brats18_TCIA10_628_1',
]
const heads = ['swiss_atlas/atlasImage.mha', 'colin27/ch2.nii.gz', 'brain1/brain1_image.nrrd']

export const gliomaPath = (patient: string, sequence: string) =>
  referencePath('glioma', patient, `${patient}_${sequence}.nii.gz`)

const glioma = (patient: string, sequence: string) => readVolume(gliomaPath(patient, sequence))

export const upTo = (random: Random, most: number) => vec3(() => most * (2 * random.uniform() - 1))

export function changed({ grid, voxels }: Volume, change: (value: number, place: Vec3) => number) {
  const [width, height, depth] = grid.size
  const changedVoxels = new Float32Array(voxels.length)
  for (let z = 0, at = 0; z < depth; z++)
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++, at++)
        changedVoxels[at] = change(voxels[at], [x / width, y / height, z / depth])
  return { grid, voxels: changedVoxels }
}

/** A synthetic second sequence of a head: its tissues in another order of brightness. */
function otherContrast(head: Volume) {
  const [, high] = typicalRange(head.voxels)
  return changed(head, (value) => {
    const level = Math.min(value / high, 1)
    return 1000 * Math.min(level / 0.2, 1) * (1 - 0.7 * level)
  })
}

function withNoise(image: Volume, random: Random) {
  return changed(image, (value) => Math.abs(value + 60 * (random.uniform() - random.uniform())))
}

export const shaded = (image: Volume) =>
  changed(image, (value, [x, y, z]) => value * Math.exp(0.9 * x - 0.7 * z + 0.3 * Math.sin(5 * y)))

/** The middle 60 mm of a scan's slices, or so. */
function slab(image: Volume, random: Random) {
  const { size, spacingMm } = image.grid
  const slices = Math.round(60 / spacingMm[2])
  const first = Math.round((0.3 + 0.4 * random.uniform()) * (size[2] - slices))
  return crop(image, { start: [0, 0, first], size: [size[0], size[1], slices] })
}

const [fine, thick]: Vec3[] = [
  [1.2, 1.2, 1.2],
  [1.2, 1.2, 5],
]

function moved(
  [fixed, other]: Volume[],
  random: Random,
  { degrees = 12, spacingMm = fine } = {},
): Pair {
  const truth = rigidAbout(fixed.grid, upTo(random, degrees), upTo(random, 20))
  return { fixed, moving: rescan(other, truth, spacingMm, upTo(random, 10)), truth }
}

const flairOf = (n: number) =>
  Promise.all(['t1ce', 'flair'].map((sequence) => glioma(patients[n % patients.length], sequence)))

async function rawHead(n: number, random: Random, spacingMm: Vec3) {
  const head = await readVolume(referencePath('raw_heads', heads[n % heads.length]))
  const pair = moved([head, otherContrast(head)], random, { degrees: 20, spacingMm })
  return { ...pair, moving: withNoise(shaded(pair.moving), random) }
}

/** Each gives its n-th pair. The gliomas' own alignment is the truth, and is itself a little out. */
export const pairKinds: Record<string, (n: number, random: Random) => Promise<Pair>> = {
  '1.2 mm FLAIR': async (n, random) => moved(await flairOf(n), random),
  '5 mm FLAIR': async (n, random) => moved(await flairOf(n + 4), random, { spacingMm: thick }),
  'T1 or T2': async (n, random) => {
    const sequences = [
      ['t1ce', 't2'],
      ['flair', 't1'],
    ][n % 2]
    return moved(
      await Promise.all(sequences.map((name) => glioma(fourSequenceGliomas[n % 3], name))),
      random,
    )
  },
  'turns of up to 35°': async (n, random) =>
    moved(await flairOf(n + 8), random, { degrees: 35, spacingMm: thick }),
  'a strong bias field': async (n, random) => {
    const [fixed, flair] = await flairOf(n + 12)
    return moved([fixed, shaded(flair)], random)
  },
  'a 60 mm slab': async (n, random) => {
    const pair = moved(await flairOf(n + 16), random, { spacingMm: n % 2 ? thick : fine })
    return { ...pair, moving: slab(pair.moving, random) }
  },
  'a 60 mm slab as reference': async (n, random) => {
    const pair = moved(await flairOf(n + 18), random)
    return { ...pair, fixed: slab(pair.fixed, random) }
  },
  'aligned already': async (n) => {
    const [fixed, moving] = await flairOf(n + 20)
    return { fixed, moving, truth: translation([0, 0, 0]) }
  },
  'raw heads, 1.2 mm': (n, random) => rawHead(n, random, fine),
  'raw heads, 5 mm': (n, random) => rawHead(n, random, thick),
}
