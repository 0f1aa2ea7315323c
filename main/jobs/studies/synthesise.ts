import { join } from 'node:path'
import type { JobInput, JobOutput } from '../../contract/jobs'
import { InputError } from '../../engine/input-error'
import { Random } from '../../engine/statistics/random'
import { type CohortDesign, cohortDesigns, syntheticPatient } from '../../engine/synthetic/cohorts'
import { headWithLesion } from '../../engine/synthetic/head'
import {
  anatomicalScan,
  brainMask,
  centredGrid,
  labelMap,
  perfusionSeries,
  samplePhantom,
} from '../../engine/synthetic/scans'
import { writeSeries, writeVolume } from '../../formats/image'
import { writeTable } from '../../formats/table'

const anatomicalGrid = centredGrid([112, 132, 48], [1.5, 1.5, 3])
const perfusionGrid = centredGrid([56, 66, 24], [3, 3, 6])
const perfusionFrames = 50

function designOf(template: string): CohortDesign {
  if (Object.hasOwn(cohortDesigns, template)) return cohortDesigns[template]
  throw new InputError(
    `There is no demo for "${template}". Choose one of: ${Object.keys(cohortDesigns).join(', ')}.`,
  )
}

export function demoSize({ template }: JobInput<'studies.demoSize'>): number {
  return designOf(template).patients
}

export async function synthesise({
  template,
  index,
  effect,
  seed,
  folderPath,
}: JobInput<'studies.synthesise'>): Promise<JobOutput<'studies.synthesise'>> {
  const design = designOf(template)
  const random = new Random(seed).fork(index)
  const patient = `synthetic-${String(index + 1).padStart(3, '0')}`
  const { traits, clinical } = syntheticPatient(design, index, effect, random.fork('patient'))
  const head = headWithLesion(random.fork('head'))
  const phantom = samplePhantom(head, traits, anatomicalGrid, random.fork('texture'))
  const files: Record<string, string> = {}
  const pathOf = (column: string): string => {
    files[column] = `${patient}/${column}.nii.gz`
    return join(folderPath, files[column])
  }
  for (const sequence of design.sequences) {
    const noise = random.fork(sequence)
    if (sequence === 'dsc') {
      const coarse = samplePhantom(head, traits, perfusionGrid, random.fork('texture'))
      await writeSeries(pathOf(sequence), perfusionSeries(coarse, traits, perfusionFrames, noise))
    } else {
      await writeVolume(pathOf(sequence), anatomicalScan(phantom, sequence, noise))
    }
  }
  await writeVolume(pathOf('mask'), labelMap(phantom))
  await writeVolume(pathOf('brain_mask'), brainMask(phantom))
  return { patient, ...files, ...clinical }
}

export async function writeManifest({
  path,
  rows,
}: JobInput<'studies.writeManifest'>): Promise<void> {
  await writeTable(path, {
    header: Object.keys(rows[0]),
    rows: rows.map((row) => Object.values(row)),
  })
}
