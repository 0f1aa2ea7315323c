import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { identityDirection } from '../../main/engine/image/volume'
import { writeVolume } from '../../main/formats/image'
import { scratchFolder } from './scratch'
import { testServices } from './services'

export const smallGrid = {
  size: [6, 5, 4],
  spacingMm: [1, 1, 2],
  originMm: [3, 2, 1],
  direction: identityDirection,
} as const

/** Services with an empty workspace, and ways to make small synthetic sources beside it. */
export async function emptyWorkspace() {
  const folder = scratchFolder()
  const services = testServices()
  const { invoke } = services
  const path = join(folder, 'workspace')
  await invoke('workspace.create', { path })
  const file = (name: string, text: string) => {
    writeFileSync(join(folder, name), text)
    return join(folder, name)
  }
  /** Writes `<name>.nii.gz` and `<name>_seg.nii.gz`, which differ for each seed. */
  const images = async (name: string, seed: number) => {
    const voxels = Int16Array.from({ length: 120 }, (_, i) => (i * 7 + seed * 13) % 251)
    const labels = new Uint8Array(120)
      .fill(1, seed, seed + 10)
      .fill(2, 60, 70)
      .fill(4, 80, 85)
    await writeVolume(join(folder, `${name}.nii.gz`), { grid: smallGrid, voxels })
    await writeVolume(join(folder, `${name}_seg.nii.gz`), { grid: smallGrid, voxels: labels })
  }
  const importText = (text: string, settings = {}, name = 'table.csv') =>
    invoke('tables.import', { path: file(name, text), ...settings })
  /** Each patient's variables and endpoints, by code. */
  const clinical = async (cohort?: string) => {
    const { rows, variables, endpoints } = await invoke('cohorts.listing', { cohort })
    const names = [...variables.map(({ name }) => name), ...endpoints]
    return Object.fromEntries(
      rows.map(({ code, values, survival }) => [
        code,
        Object.fromEntries([...values, ...survival].map((value, i) => [names[i], value])),
      ]),
    )
  }
  const idOf = async (code: string, cohort?: string) =>
    (await invoke('cohorts.listing', { cohort })).rows.find((row) => row.code === code)!.id
  return { services, invoke, folder, path, file, images, importText, clinical, idOf }
}

/** The same, holding two synthetic patients with a scan and a mask each. */
export async function smallWorkspace() {
  const made = await emptyWorkspace()
  await made.images('a', 1)
  await made.images('b', 2)
  const manifestPath = made.file(
    'manifest.csv',
    'patient,flair,mask,age,survival_days,event\nCANARY-1,a.nii.gz,a_seg.nii.gz,61,300,1\nP2,b.nii.gz,b_seg.nii.gz,48,900,0\n',
  )
  await made.invoke('cohorts.importManifest', { path: manifestPath })
  return { ...made, manifestPath }
}
