import { join } from 'node:path'
import { expect } from 'vitest'
import type { Exam, SurvivalRecord } from '../../../main/contract/cohort'
import { unpack } from '../../../main/engine/editing/packing'
import type { Services } from '../../../main/services'

export interface ModelledMask {
  /** Of the latest version, in the cohort's values. */
  voxels: Uint8Array
  versions: number
}

export interface ModelledExam {
  name: string
  scan: Int16Array
  /** Its variables, and its survival under the endpoint's name. */
  values: Record<string, string | number | SurvivalRecord>
  /** The variables that were changed by hand, which a later table leaves alone. */
  edited: Set<string>
  /** By reader, the main one first. */
  masks: Map<string, ModelledMask>
  importedMask?: Uint8Array
  draft?: { reader: string; voxels: Uint8Array }
}

export interface ModelledPatient {
  code: string
  exclusion: string | null
  /** Earliest first. */
  exams: ModelledExam[]
}

/** What a cohort should hold, as plain data. */
export interface ModelledCohort {
  patients: Map<string, ModelledPatient>
  /** By value. A label that has no name has no entry. */
  labelNames: Record<number, string>
  /** By name: each member's code, with the reason if they are excluded from that subset alone. */
  subsets: Map<string, Map<string, string | null>>
}

export const labelValues = [1, 2, 4]

export const valuesOf = ({ variables, survival }: Exam) =>
  Object.fromEntries([...variables, ...survival])

export const included = ({ patients }: ModelledCohort) =>
  [...patients.values()].filter(({ exclusion }) => exclusion === null)

export const maskFilesOf = (cohort: ModelledCohort, folder: string) =>
  included(cohort).flatMap(({ code, exams }) =>
    exams.flatMap(({ name, masks }) =>
      [...masks].map(([reader, { voxels }]) => ({
        path: join(folder, `${[code, name, reader].filter(Boolean).join('_')}.nii.gz`),
        voxels,
      })),
    ),
  )

/** Reads patients back through the window's calls, down to their voxels. */
export async function expectStored(
  { invoke }: Services,
  cohort: ModelledCohort,
  codes: Iterable<string>,
) {
  const { rows } = await invoke('cohorts.listing', {})
  expect(rows.map(({ code }) => code)).toEqual([...cohort.patients.keys()].sort())

  const expectMask = async (key: string, labels, voxels: Uint8Array) => {
    expect(unpack(await invoke('viewing.labels', { key }))[0].join()).toBe(voxels.join())
    for (const { value, name } of labels)
      expect(name).toBe(cohort.labelNames[value] ?? `label ${value}`)
  }
  for (const code of codes) {
    const { exclusion, exams } = cohort.patients.get(code)!
    const patientId = rows.find((row) => row.code === code)!.id
    const patient = await invoke('cohorts.patient', { patientId })
    expect(patient.exclusion, code).toBe(exclusion)
    expect(
      patient.exams.map((exam) => [exam.name, valuesOf(exam)]),
      code,
    ).toEqual(exams.map(({ name, values }) => [name, values]))

    for (const [n, { scan, masks, draft }] of exams.entries()) {
      const viewed = await invoke('viewing.exam', { examId: patient.exams[n].id })
      const { scans, segmentations } = viewed.exam
      const [voxels] = unpack(await invoke('viewing.voxels', { key: scans[0].key }))
      expect(voxels.join(), code).toBe(scan.join())
      expect(viewed.cohort.labels.map(({ value }) => value)).toEqual(labelValues)
      expect(
        segmentations.map(({ reader, version }) => [reader, version]),
        code,
      ).toEqual([...masks].map(([reader, { versions }]) => [reader, versions]))
      for (const { reader, key, summary } of segmentations)
        await expectMask(key, summary.labels, masks.get(reader)!.voxels)
      expect(viewed.draft?.reader, code).toBe(draft?.reader)
      if (draft) await expectMask(viewed.draft!.key, viewed.draft!.labels, draft.voxels)
    }
  }
}

/** An exclusion from the whole cohort holds in each subset, and one from a subset nowhere else. */
export async function expectSubsets({ invoke }: Services, { patients, subsets }: ModelledCohort) {
  const stored = (await invoke('cohorts.list', {})).filter(({ parentId }) => parentId !== null)
  expect(stored.map(({ name }) => name).sort()).toEqual([...subsets.keys()].sort())
  for (const [name, members] of subsets) {
    const { rows } = await invoke('cohorts.listing', { cohort: name })
    expect(new Map(rows.map(({ code, exclusion }) => [code, exclusion])), name).toEqual(
      new Map([...members].map(([code, own]) => [code, own ?? patients.get(code)!.exclusion])),
    )
  }
}
