import { join } from 'node:path'
import { preprocessingSettings } from '../../../main/contract/preprocessing'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { shrink } from '../../../main/engine/registration/working-copy'
import { readSeries, readVolume, writeSeries } from '../../../main/formats/image'
import { readMask } from '../../../main/jobs/preprocessing/masks'
import { jobs } from '../../../main/jobs/table'
import { resourcesPath } from '../../../main/services/installation'
import { finishExam, stageExam } from '../../../main/services/preprocessing/prepare-exam'
import { scratchFolder } from '../../support/scratch'

/** The bundled atlas at 4 mm stands in for a patient. */
export const head = shrink(await readVolume(join(resourcesPath, 'atlas/head.nii.gz')), 4)
const depth = shrink(await readVolume(join(resourcesPath, 'atlas/depth.nii.gz')), 4)

export function mapVoxels({ grid, voxels }, valueAt) {
  const [width, height] = grid.size
  const mapped = Float32Array.from(voxels, (value, at) => {
    const row = Math.floor(at / width)
    return valueAt(
      value,
      indexToWorld(grid, [at % width, row % height, Math.floor(row / height)]),
      at,
    )
  })
  return { grid, voxels: mapped }
}

export const brain = mapVoxels(depth, (value) => Number(value > 0))
export const stripped = mapVoxels(head, (value, _, at) => value * brain.voxels[at])
export const tumour = mapVoxels(head, (_, [x, y, z]) =>
  Number(Math.hypot(x - 30, y - 20, z - 20) < 22),
)

/** Another contrast of the same anatomy, not even monotonic. */
export const otherContrast = (image) =>
  mapVoxels(image, (value) => value && 10 + 2 * Math.abs(value - 70))

/** Prepares exams from a bare folder of volumes, as a cluster task does. */
export function bareFolder() {
  const folder = scratchFolder()
  const results = new Map()
  const ran = []
  const volumePath = (key) => join(folder, `${key}.nrrd`)
  const storage = {
    volumePath,
    find: async (key) => (results.has(key) ? JSON.parse(results.get(key)) : undefined),
    save: async ({ key, result }) => void results.set(key, JSON.stringify(result)),
  }
  const context = {
    session: { resourcesPath },
    run: async (name, input) => {
      ran.push(name)
      return (await jobs[name]())(input, () => undefined)
    },
  }
  let stored = 0
  const store = async (sequence, ...frames) => {
    const key = `source${stored++}`
    const { grid } = frames[0]
    await writeSeries(volumePath(key), {
      grid,
      frames: frames.map(({ voxels }) => voxels),
      secondsPerFrame: 1.5,
    })
    return { sequence, key, grid, frames: frames.length }
  }
  const prepare = async (exam, settings, needs, scale = null) => {
    const staged = await stageExam(
      context,
      storage,
      exam,
      preprocessingSettings.parse(settings),
      needs,
    )
    return finishExam(staged, scale)
  }
  return {
    ran,
    store,
    prepare,
    volume: (key) => readVolume(volumePath(key)),
    series: (key) => readSeries(volumePath(key)),
    mask: (key) => readMask(volumePath(key)),
  }
}
