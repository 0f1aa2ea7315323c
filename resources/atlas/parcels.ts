// Groups MindSnap's 104 Desikan-Killiany labels into lobes and deep structures.
import { type Atlas, type Structure, structures, tissueLabels } from '../../main/engine/atlas/atlas'
import { distanceTo } from '../../main/engine/image/distance'
import { resampleNearest } from '../../main/engine/image/nearest'
import type { Grid, Mask, Volume } from '../../main/engine/image/volume'
import { shrink } from '../../main/engine/registration/working-copy'

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, n) => first + n)

/** The left hemisphere's cortex has the labels 1 to 34, and the right has the next 34. */
const cortex = (...left: number[]): number[] => left.flatMap((label) => [label, label + 34])

// The cingulate is shared between the frontal and parietal lobes, as FreeSurfer shares it.
const lobes = {
  frontal: cortex(2, 3, 11, 13, 16, 17, 18, 19, 23, 25, 26, 27, 31),
  // With the hippocampus and the amygdala.
  temporal: [...cortex(1, 5, 6, 8, 14, 15, 29, 32, 33), ...range(77, 80)],
  parietal: cortex(7, 9, 21, 22, 24, 28, 30),
  occipital: cortex(4, 10, 12, 20),
}
const greyMatter: Readonly<Partial<Record<Structure, number[]>>> = {
  ...lobes,
  insula: cortex(34),
  // With the ventral diencephalon.
  thalamus: [69, 70, 83, 84],
  basal_ganglia: [...range(71, 76), 81, 82],
  corpus_callosum: range(99, 103),
  brainstem: [94],
  cerebellum: range(95, 98),
}
const [whiteMatter, lateralVentricles] = [[85, 86], range(87, 90)]
const [lentiform, medialNuclei] = [range(73, 76), range(69, 72)]

/** How far into the white matter the insula and the corpus callosum reach, and how wide the capsule is. */
const [insulaMm, callosumMm, capsuleMm] = [5, 6, 12]

export function atlasFromParcels(parcels: Volume, grid: Grid): Atlas {
  const maskOf = (labels: readonly number[]): Mask => ({
    grid: parcels.grid,
    voxels: Uint8Array.from(parcels.voxels, (label) => Number(labels.includes(label))),
  })
  const distanceOf = (labels: readonly number[]): Float32Array =>
    Float32Array.from(distanceTo(maskOf(labels)).voxels)
  const distances = structures.map((name) => greyMatter[name] && distanceOf(greyMatter[name]))
  const mmTo = (name: Structure, at: number): number =>
    distances[structures.indexOf(name)]?.[at] ?? Infinity
  const nearest = (names: readonly Structure[], at: number): Structure =>
    names.reduce((best, name) => (mmTo(name, at) < mmTo(best, at) ? name : best))
  const [toLentiform, toMedial] = [lentiform, medialNuclei].map(distanceOf)
  const lobeNames = Object.keys(lobes) as Structure[]

  function structureAt(at: number): Structure {
    if (!whiteMatter.includes(parcels.voxels[at])) return nearest(structures, at)
    if (toLentiform[at] + toMedial[at] <= capsuleMm) return 'internal_capsule'
    const closest = nearest([...lobeNames, 'insula', 'corpus_callosum'], at)
    const reachMm = closest === 'insula' ? insulaMm : callosumMm
    return mmTo(closest, at) <= reachMm ? closest : nearest(lobeNames, at)
  }
  const fine = Uint8Array.from(parcels.voxels, (_, at) => structures.indexOf(structureAt(at)))

  const [cortexShare, ventricleShare] = [range(1, 68), lateralVentricles].map(
    (labels) => shrink(maskOf(labels), grid.spacingMm[0]).voxels,
  )
  const tissues = Uint8Array.from(cortexShare, (share, at) =>
    ventricleShare[at] >= 0.5 ? tissueLabels.ventricle : share >= 0.5 ? tissueLabels.cortex : 0,
  )
  return {
    structures: resampleNearest({ grid: parcels.grid, voxels: fine }, grid),
    tissues: { grid, voxels: tissues },
  }
}
