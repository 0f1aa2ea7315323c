import type { ExamFiles, OnExam, PlacedFile } from '../../contract/jobs/segmenting'
import { isStripped, shareOutline } from '../../engine/brain/outline'
import { sameGrid } from '../../engine/image/geometry'
import type { Grid, Volume } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { interiorOffset } from '../../engine/registration/interior'
import { gridOnReference } from '../../engine/registration/route'
import { gridCentreMm, inverse, moveGrid, reachMm } from '../../engine/registration/transform'
import type { PreparedExam } from '../../engine/segmenter/segmenter'
import { imageOf } from '../../formats/image'
import { readMaskOf } from '../../formats/segmentation'
import { readSharedScan } from '../preprocessing/inputs'

function placed<Own extends { readonly grid: Grid }>(volume: Own, { route }: PlacedFile): Own {
  return route ? { ...volume, grid: gridOnReference(volume.grid, route) } : volume
}

/**
 * Reads an exam and works on it, if it is prepared. An exam that arrives stripped and aligned is
 * thus read only once.
 */
export async function onExam<Value>(
  files: ExamFiles,
  work: (exam: PreparedExam) => Promise<Value>,
): Promise<OnExam<Value>> {
  const images = []
  for (const { path } of files.scans) images.push(imageOf(path, await readSharedScan(path)))
  const volumes = images.map(({ image }) => image)
  const [reference, ...others] = volumes
  // A workspace's masks were placed when they were imported.
  const rules = files.brain?.isStored ? { placement: 'world' as const } : {}
  const geometries = images.map(({ geometry }) => geometry)
  const brain =
    files.brain && labelMask((await readMaskOf(files.brain.path, geometries, rules)).segmentation)
  const sharesOutline = (other: Volume): boolean =>
    sameGrid(reference.grid, other.grid) && shareOutline(reference, other)
  const isReady = (): boolean =>
    others.length > 0 ? others.every(sharesOutline) : Boolean(brain) || isStripped(reference)
  if (files.preparation === 'needed' || (files.preparation === 'unknown' && !isReady())) {
    const grids = volumes.map(({ grid }) => grid)
    const brainGrid = brain?.grid ?? null
    return { unprepared: { grids, brainGrid, isStripped: volumes.every(isStripped) } }
  }

  const notes = images.flatMap((image) => image.notes)
  const scans = files.scans.map((file, n): [string, Volume] => {
    const volume = volumes[n]
    const isUnchecked = n > 0 && files.preparation === 'unknown'
    const offset = isUnchecked ? interiorOffset(reference, volume) : null
    if (!offset) return [file.sequence, placed(volume, file)]
    const mm = reachMm(offset, gridCentreMm(reference.grid)).toFixed(0)
    notes.push(
      `${file.sequence} has the outline of ${files.scans[0].sequence}, but lies up to ${mm} mm out of place within it. It was moved for the segmenter. Check its alignment before measuring it.`,
    )
    return [file.sequence, { ...volume, grid: moveGrid(volume.grid, [inverse(offset)]) }]
  })
  const value = await work({
    scans: Object.fromEntries(scans),
    brain: files.brain && brain && placed(brain, files.brain),
    grid: reference.grid,
  })
  return { value, notes }
}
