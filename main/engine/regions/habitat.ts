import * as z from 'zod'
import { forEachLabelled } from '../image/labels'
import { InputError } from '../input-error'
import type { Random } from '../statistics/random'
import { goldenSample } from '../statistics/golden-sample'
import { kMeans, nearestCentre } from '../statistics/k-means'
import { variance } from '../statistics/descriptive'
import {
  type RegionDefinition,
  regionKind,
  regionName,
  type Scene,
  sequenceName,
} from './definition'

const clusters = z.strictObject({
  spreads: z.array(z.number().positive()).max(20).describe("Each sequence's unit of distance."),
  centres: z
    .array(z.array(z.number()).max(20))
    .max(20)
    .describe("Each cluster's centre, with a value for each sequence."),
})
export type Clusters = z.output<typeof clusters>

const params = {
  of: regionName.describe('The region to divide.'),
  sequences: z
    .array(sequenceName)
    .min(1)
    .max(20)
    .describe('The sequences whose values are clustered.'),
  count: z
    .int()
    .min(2)
    .max(20)
    .default(3)
    .describe('How many habitats the region is divided into.'),
  number: z
    .int()
    .min(1)
    .describe('The number of this habitat. Habitat 1 has the lowest values in the first sequence.'),
  clusters: clusters
    .optional()
    .describe('By default they are learned from the cohort, and frozen into the model file.'),
}
type Habitat = z.output<z.ZodObject<typeof params>>

/** Calls back with the values of each voxel of the region that has a value in every sequence. */
function forEachVoxel(
  scene: Scene,
  { of, sequences }: Habitat,
  visit: (values: Float64Array, at: number) => void,
): void {
  const inside = scene.region(of).voxels
  const scans = sequences.map((sequence) => scene.scan(sequence).voxels)
  const values = new Float64Array(scans.length)
  forEachLabelled(inside, (at) => {
    for (let n = 0; n < scans.length; n++) {
      values[n] = scans[n][at]
      if (!Number.isFinite(values[n])) return
    }
    visit(values, at)
  })
}

export const habitat = regionKind({
  id: 'habitat',
  version: 1,
  doc: "One cluster of a region's voxels, by their values in several sequences. The centres are found by k-means over the whole cohort, without outcomes, so a habitat means the same in every patient.",
  params,
  sources: ({ of }) => [of],
  sequences: ({ sequences }) => sequences,
  fault: ({ number, count, sequences, clusters: given }) => {
    if (number > count) return `There is no habitat ${number} among ${count}`
    const fits =
      !given ||
      (given.centres.length === count &&
        [given.spreads, ...given.centres].every(({ length }) => length === sequences.length))
    return fits
      ? null
      : "A habitat's clusters need one centre for each habitat, and one value for each sequence"
  },
  compute: (scene, definition) => {
    if (!definition.clusters)
      throw new InputError(
        'Habitats are learned from the whole cohort, so only a run can draw them.',
      )
    const { spreads, centres } = definition.clusters
    const scaled = centres.map((centre) => centre.map((value, n) => value / spreads[n]))
    const voxels = new Uint8Array(scene.region(definition.of).voxels.length)
    forEachVoxel(scene, definition, (values, at) => {
      for (let n = 0; n < values.length; n++) values[n] /= spreads[n]
      if (nearestCentre(values, scaled) === definition.number - 1) voxels[at] = 1
    })
    return { grid: scene.grid, voxels }
  },
})

type Definition = RegionDefinition & Habitat

const divisionOf = ({ of, sequences, count }: Habitat): string =>
  JSON.stringify([of, sequences, count])

const isUnlearned = (definition: RegionDefinition): definition is Definition =>
  definition.use === habitat.id && !definition.clusters

/** One definition for each division into habitats whose clusters are still to be learned. */
export function unlearnedHabitats(definitions: readonly RegionDefinition[]): Definition[] {
  return [
    ...new Map(definitions.filter(isUnlearned).map((each) => [divisionOf(each), each])).values(),
  ]
}

/** Every exam gives this many voxels, so that a large tumour weighs no more than a small one. */
const sampledVoxels = 300

export function sampleHabitat(scene: Scene, definition: Definition): number[][] {
  const all: number[][] = []
  forEachVoxel(scene, definition, (values) => all.push([...values]))
  return goldenSample(all, sampledVoxels)
}

/** Each sequence is divided by its standard deviation, so that none counts for more through its units. */
export function learnClusters(
  voxels: readonly (readonly number[])[],
  count: number,
  random: Random,
): Clusters {
  if (new Set(voxels.slice(0, 10_000).map(String)).size < count) {
    throw new InputError(
      `The region has too few different values for ${count} habitats. Check its labels and sequences.`,
    )
  }
  const spreads = voxels[0].map((_, n) => Math.sqrt(variance(voxels.map((each) => each[n]))) || 1)
  const scaled = voxels.map((each) => each.map((value, n) => value / spreads[n]))
  const centres = kMeans(scaled, count, random)
    .map((centre) => centre.map((value, n) => value * spreads[n]))
    .sort(([a], [b]) => a - b)
  return { spreads, centres }
}

/** `learned` is in the order of `unlearnedHabitats`. */
export function withClusters(
  definitions: readonly RegionDefinition[],
  learned: readonly Clusters[],
): RegionDefinition[] {
  const divisions = unlearnedHabitats(definitions).map(divisionOf)
  return definitions.map((each) =>
    isUnlearned(each) ? { ...each, clusters: learned[divisions.indexOf(divisionOf(each))] } : each,
  )
}
