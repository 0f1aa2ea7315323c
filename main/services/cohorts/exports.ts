import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { MaskFormat } from '../../contract/api/cohorts'
import { dicomFormat, dicomNamesPatientNote } from '../../contract/api/imaging'
import type { Clinical, Cohort, Exam, Patient } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { Draft } from '../../contract/viewing'
import { groupBy } from '../../rules/group-by'
import { sourceExam } from '../../rules/source-exam'
import { someOf } from '../../contract/messages'
import type { CaseFailure } from '../../contract/tasks'
import { endpointColumnNames } from '../../rules/endpoint-columns'
import type { CohortChoice } from '../../store/queries/cohorts'
import { derivedResults } from '../../store/queries/derived'
import { importedTablesOf, type ImportedTable } from '../../store/queries/imported-features'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { sourceCandidates, sourceImages } from '../imaging/source-series'
import { draftKey } from '../viewing/edits'

type Cell = string | number | null

function refuseOverwriting(path: string, replace: boolean): void {
  if (!replace && existsSync(path))
    throw new InputError(`${path} exists already.`, {
      action: 'Choose another name, or write over it',
      setting: 'replace',
      value: 'true',
    })
}

function included(context: Context, all: readonly Patient[]): Patient[] {
  const patients = all.filter(({ exclusion }) => exclusion === null)
  if (patients.length < all.length)
    context.note(`Excluded patients left out: ${all.length - patients.length}.`)
  return patients
}

function clinicalCells({ variables, endpoints }: Cohort, held: Clinical): Cell[] {
  return [
    ...variables.map(({ name }) => held.variables.get(name) ?? null),
    ...endpoints.flatMap((name) => {
      const record = held.survival.get(name)
      return record ? [record.days, Number(record.event)] : [null, null]
    }),
  ]
}

/** Joins feature tables side by side. A duplicate column name gets its table's name as a prefix. */
function joinFeatures(
  tables: readonly ImportedTable[],
  taken: readonly string[],
): { names: string[]; valuesOf: (patient: Patient, exam: Exam | undefined) => Float64Array } {
  const all = [...taken, ...tables.flatMap(({ featureNames }) => featureNames)]
  const uses = groupBy(all, (name) => name)
  const names = tables.flatMap((table) =>
    table.featureNames.map((name) =>
      uses.get(name)?.length === 1 ? name : `${table.name}_${name}`,
    ),
  )
  const byPatient = tables.map(({ rows }) => groupBy(rows, ({ patientId }) => patientId))
  return {
    names,
    valuesOf: (patient, exam) => {
      const values = new Float64Array(names.length).fill(NaN)
      let offset = 0
      tables.forEach(({ featureNames }, place) => {
        const rows = byPatient[place].get(patient.id) ?? []
        const row =
          rows.find(({ examId }) => examId === exam?.id) ??
          rows.find(({ examId }) => examId === null)
        if (row) values.set(row.values, offset)
        offset += featureNames.length
      })
      return values
    },
  }
}

/**
 * Writes one row per patient, or per exam if any patient has several. Returns the number of rows.
 */
export async function exportCohort(
  context: Context,
  {
    cohort: choice,
    path,
    excluded,
    replace,
  }: { cohort?: CohortChoice; path: string; excluded: boolean; replace: boolean },
): Promise<number> {
  refuseOverwriting(path, replace)
  const workspace = context.workspace()
  const cohort = await loadCohort(workspace, choice)
  const patients = excluded ? cohort.patients : included(context, cohort.patients)
  const byExam = patients.some(({ exams }) => exams.length > 1)
  // If several ids are one person, add a `person` column, so that training on the export keeps them
  // in one fold.
  const byPerson =
    patients.some(({ code, person }) => person !== code) &&
    !cohort.variables.some(({ name }) => name.toLowerCase() === 'person')
  const header = [
    'patient',
    ...(byPerson ? ['person'] : []),
    ...(byExam ? ['exam'] : []),
    ...(excluded ? ['exclusion'] : []),
    ...cohort.variables.map(({ name }) => name),
    ...cohort.endpoints.flatMap(endpointColumnNames),
  ]
  const features = joinFeatures(await importedTablesOf(workspace.db, cohort.id), header)
  const rows = patients.flatMap((patient) =>
    (patient.exams.length > 0 ? patient.exams : [undefined]).map((exam) => ({
      cells: [
        patient.code,
        ...(byPerson ? [patient.person] : []),
        ...(byExam ? [exam?.name ?? null] : []),
        ...(excluded ? [patient.exclusion] : []),
        ...clinicalCells(cohort, exam ?? patient),
      ],
      features: features.valuesOf(patient, exam),
    })),
  )
  await context.run('tables.write', { path, header: [...header, ...features.names], rows })
  return rows.length
}

/**
 * Percent-encodes characters that are unsafe in a file name. Different ids give different names.
 */
export function fileSafe(text: string): string {
  return text.replace(
    /^\.|[%/\\:*?"<>|\p{Cc}]/gu,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  )
}

const extensions: Readonly<Record<MaskFormat, string>> = {
  'seg.nrrd': 'seg.nrrd',
  'nii.gz': 'nii.gz',
  'dicom-seg': 'seg.dcm',
  rtstruct: 'rtstruct.dcm',
}

/** Warns about exams with unsaved edits of a tumour mask, since only saved masks are exported. */
async function warnOfDrafts(context: Context, patients: readonly Patient[]): Promise<void> {
  const exams = patients.flatMap((patient) => patient.exams.map((exam) => ({ patient, exam })))
  const keys = exams.map(({ exam }) => draftKey(exam.id))
  const drafts = await derivedResults<Draft>(context.workspace().db, keys)
  const subjects = exams
    .filter((_, n) => drafts.get(keys[n])?.kind === 'tumour')
    .map(({ patient, exam }) => sourceExam(patient, exam).subject)
  if (subjects.length === 0) return
  context.note(
    `These exams have unsaved edits, which were not exported: ${someOf(subjects)}. Save the edits in the viewer, and export again.`,
  )
}

/** Writes each reader's latest mask into a folder. */
export async function exportSegmentations(
  context: Context,
  {
    cohort,
    path: folder,
    format,
    sourcePath,
    replace,
  }: {
    cohort?: CohortChoice
    path: string
    format: MaskFormat
    sourcePath?: string
    replace: boolean
  },
): Promise<{ files: number; failures: CaseFailure[] }> {
  const workspace = context.workspace()
  const { patients, labels: cohortLabels } = await loadCohort(workspace, cohort)
  const all = patients.flatMap(({ code, exams }) =>
    exams.flatMap((exam) =>
      exam.segmentations.map((mask) => {
        const { key, reader, summary } = mask
        const stem = [code, exam.name, reader]
          .filter((part) => part !== '')
          .map(fileSafe)
          .join('_')
        return {
          code,
          exam,
          mask,
          source: { volumePath: workspace.volumePath(key), labels: summary.labels, cohortLabels },
          path: join(folder, `${stem}.${extensions[format]}`),
        }
      }),
    ),
  )
  const exported = included(context, patients)
  const codes = new Set(exported.map(({ code }) => code))
  const files = all.filter(({ code }) => codes.has(code))
  const stale = all.filter(({ code, path }) => !codes.has(code) && existsSync(path))
  if (stale.length > 0) {
    throw new InputError(
      `The folder holds earlier masks of patients who are now excluded: ${someOf(
        stale.map(({ path }) => basename(path)),
        5,
      )}. Remove those files, or choose another folder.`,
    )
  }
  for (const [first, second] of groupBy(files, ({ path }) => path.toLowerCase()).values()) {
    if (second)
      throw new InputError(
        `${first.code} and ${second.code} would both be saved as ${first.path}. Export them from separate subsets.`,
      )
    refuseOverwriting(first.path, replace)
  }
  const dicom = dicomFormat.safeParse(format).data
  const images = dicom ? await sourceImages(context, sourcePath) : []
  const results = await eachCase(
    context,
    'Writing segmentations',
    files,
    ({ code }) => code,
    async ({ code, exam, mask, source, path }) => {
      if (!dicom) return context.run('tables.exportSegmentation', { ...source, path })
      const notes = await context.run('imaging.exportDicom', {
        ...source,
        isAutomatic: mask.origin === 'automatic',
        candidates: sourceCandidates(context, images, exam, mask),
        format: dicom,
        path,
      })
      for (const note of notes) context.note(`${code}: ${note}`)
    },
  )
  if (dicom) context.note(dicomNamesPatientNote)
  await warnOfDrafts(context, exported)
  const failures = results.flatMap(({ failure }) => failure ?? [])
  return { files: results.length - failures.length, failures }
}
