import type { Feature } from '../family'
import type { Sizes } from './matrices'

/** A feature's id, its IBSI code and its name in PyRadiomics. */
type Naming = readonly [id: string, ibsi: string, pyradiomics?: string]

/** The words for one kind of matrix. */
interface Words {
  /** What is counted: `run`. */
  readonly item: string
  /** What j is: `run length`. */
  readonly size: string
  readonly small: string
  readonly large: string
}

type Formula = Pick<Feature<Sizes>, 'name' | 'doc' | 'compute'>

function capitalise(text: string): string {
  return text[0].toUpperCase() + text.slice(1)
}

function formulas({ item, size, small, large }: Words): Record<Kind, Formula> {
  const emphasis = (level: -1 | 0 | 1, extent: -1 | 0 | 1): Formula => {
    const sizeWord = [small, '', large][extent + 1]
    const levelWord = ['low grey level', '', 'high grey level'][level + 1]
    const factors = `${level > 0 ? 'i² ' : ''}${extent > 0 ? 'j² ' : ''}p(i, j)`
    const divisors = `${level < 0 ? ' / i²' : ''}${extent < 0 ? ' / j²' : ''}`
    const traits = [sizeWord, levelWord].filter(Boolean)
    return {
      name: capitalise(`${traits.join(' ')} emphasis`),
      doc: `Σ ${factors}${divisors}.`,
      compute: (matrix) => matrix.emphasis(level, extent),
    }
  }
  return {
    small: emphasis(0, -1),
    large: emphasis(0, 1),
    low: emphasis(-1, 0),
    high: emphasis(1, 0),
    smallLow: emphasis(-1, -1),
    smallHigh: emphasis(1, -1),
    largeLow: emphasis(-1, 1),
    largeHigh: emphasis(1, 1),
    levelNonUniformity: {
      name: 'Grey level non-uniformity',
      doc: `Ns Σ p(i)². Low where ${item}s are spread evenly over the grey levels. It grows with the volume.`,
      compute: ({ level, total }) => total * level.uniformity,
    },
    normalisedLevelNonUniformity: {
      name: 'Normalised grey level non-uniformity',
      doc: `Σ p(i)². It does not depend on the number of ${item}s.`,
      compute: ({ level }) => level.uniformity,
    },
    sizeNonUniformity: {
      name: capitalise(`${size} non-uniformity`),
      doc: `Ns Σ p(j)². Low where every ${size} is equally common. It grows with the volume.`,
      compute: ({ size, total }) => total * size.uniformity,
    },
    normalisedSizeNonUniformity: {
      name: `Normalised ${size} non-uniformity`,
      doc: `Σ p(j)². It does not depend on the number of ${item}s.`,
      compute: ({ size }) => size.uniformity,
    },
    percentage: {
      name: capitalise(`${item} percentage`),
      doc: `The number of ${item}s divided by the number of voxels. High in a fine texture.`,
      compute: ({ total, voxelCount }) => total / voxelCount,
    },
    levelVariance: {
      name: 'Grey level variance',
      doc: `The variance of i over the ${item}s.`,
      compute: ({ level }) => level.variance,
    },
    sizeVariance: {
      name: capitalise(`${size} variance`),
      doc: `The variance of j over the ${item}s.`,
      compute: ({ size }) => size.variance,
    },
    entropy: {
      name: capitalise(`${size} entropy`),
      doc: `−Σ p(i, j) log₂ p(i, j). High where ${item}s of many kinds occur.`,
      compute: ({ entropy }) => entropy,
    },
  }
}

type Kind =
  | `${'small' | 'large'}${'' | 'Low' | 'High'}`
  | `${'level' | 'size'}${'NonUniformity' | 'Variance'}`
  | `normalised${'Level' | 'Size'}NonUniformity`
  | 'low'
  | 'high'
  | 'percentage'
  | 'entropy'

/** The sixteen features that runs, zones and dependences share, under one family's names. */
export function sizeFeatures(words: Words, namings: Record<Kind, Naming>): Feature<Sizes>[] {
  const all = formulas(words)
  return Object.entries(namings).map(([kind, [id, ibsi, pyradiomics]]) => ({
    id,
    ibsi,
    pyradiomics,
    ...all[kind as Kind],
  }))
}
