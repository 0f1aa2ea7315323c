import type { Application } from '../../contract/api/models'
import type { Cohort } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { ManifestRow, ScanPlan } from '../../contract/jobs/models'
import { nameTheLabels } from '../../rules/labels'
import { message, type Note, someOf } from '../../contract/messages'
import { sequenceNamesFor } from '../../rules/models'
import { changedParts } from '../../rules/recipe-versions'
import { type Recipe, recipeSettings } from '../../contract/study'
import { unnamedLabel } from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'
import { combatsOf } from '../../engine/model/inputs'
import { featureColumnsOf } from '../../engine/study/columns'
import { allSequences, protocolNeeds } from '../../engine/study/protocol'
import { type OpenModel, readModel, requireFitted } from '../../formats/model'
import { matchNames } from '../../formats/model/columns'
import { classNames, type ModelRecipe } from '../../formats/model/schema'
import { sameText } from '../studies/findings'
import { type Candidate, candidatesOf, missingImaging, planExams } from '../studies/plan-exams'
import { labelsOf } from '../studies/plan-labels'
import { mapSequence, withStudyNames } from '../studies/plan-sequences'
import { type ClinicalColumn, clinicalColumns } from './clinical-columns'
import { fillColumns, refuseEmptyInputs } from './empty-inputs'

interface Entry {
  readonly name: string
  readonly patient: string
  readonly candidate: Candidate | null
  readonly failure: string | null
}

function recipeFor({ path, file }: OpenModel, cohort: Cohort, settings: Application): Recipe {
  if (!file.recipe) return { ...recipeSettings.parse({}), measurements: [] }
  const { settings: trained, versions } = file.recipe
  const changed = changedParts(trained, versions)
  if (changed.length > 0 && !settings.anyAlgorithm) {
    throw new InputError(
      `${path} was trained by Gyrus ${file.gyrusVersion}, and parts that it uses have changed since, so this release may measure other values: ${someOf(changed)}. Use that release instead.`,
      { action: 'Accept the difference', setting: 'anyAlgorithm', value: 'true' },
    )
  }
  const exams = cohort.patients.flatMap((patient) => patient.exams)
  const present = new Set(exams.flatMap(({ scans }) => scans.map(({ sequence }) => sequence)))
  const sequenceNames = sequenceNamesFor(trained, settings, present)
  const has = (name: string): boolean =>
    present.has(sequenceNames.find(({ study }) => study === name)?.cohort ?? name)
  const used = allSequences(trained)
  const absent =
    trained.sequences.find((name) => !has(name)) ?? (used.some(has) ? null : used.at(0))
  if (absent) {
    throw new InputError(
      `The model needs the sequence ${absent}, and the scans are: ${someOf(present)}.`,
      mapSequence(absent),
    )
  }
  return { ...trained, sequenceNames, labels: settings.labels ?? trained.labels }
}

/**
 * Reports a label that the model did not see in training. It would otherwise be silently left out
 * of the regions.
 */
function labelProblem(
  { exam }: Candidate,
  recipe: Recipe,
  known: ModelRecipe['labels'],
): string | null {
  const segmentation = exam?.segmentations.at(0)
  if (!segmentation) return null
  let labels: Label[]
  try {
    labels = labelsOf(segmentation, recipe)
  } catch (error) {
    if (error instanceof InputError) return error.message
    throw error
  }
  const unknownLabel = labels.find(
    ({ value, name }) =>
      !known.some((own) => sameText(own.name, name) || own.name === unnamedLabel(value)),
  )
  return unknownLabel && known.length > 0
    ? `Its label ${unknownLabel.value} (${unknownLabel.name}) is none of the model's: ${someOf(new Set(known.map(({ name }) => name)))}.`
    : null
}

function entriesOf(cohort: Cohort, recipe: Recipe, rows: readonly ManifestRow[] | null): Entry[] {
  const included = cohort.patients.filter(({ exclusion }) => rows !== null || exclusion === null)
  const byPatient = new Map(
    included.map((patient) => {
      const exams = patient.exams.map((exam) => withStudyNames(exam, recipe))
      const entries = candidatesOf({ ...patient, exams }, recipe).map((candidate): Entry => ({
        name: candidate.name,
        patient: patient.code,
        candidate,
        failure: null,
      }))
      return [patient.code, entries]
    }),
  )
  if (!rows) return [...byPatient.values()].flat()
  // If the recipe depends on the first exam, a later exam must not replace an unreadable first
  // exam.
  const dependsOnFirst =
    recipe.exams === 'first' ||
    recipe.deltas?.over === 'exams' ||
    recipe.preprocessing.registration.betweenExams !== 'none'
  const withUnreadableExam = new Set(
    rows.flatMap(({ patient, failure }) => (failure ? patient : [])),
  )
  return rows.flatMap(({ patient, exam, failure }): Entry[] => {
    const name = exam === null ? patient : `${patient} ${exam}`
    if (failure) return [{ name, patient, candidate: null, failure }]
    if (dependsOnFirst && withUnreadableExam.has(patient))
      return [
        { name, patient, candidate: null, failure: 'Another of their exams could not be read' },
      ]
    const own = byPatient.get(patient) ?? []
    return own.filter(({ candidate }) => exam === null || (candidate?.exam?.name ?? exam) === exam)
  })
}

/** Refuses a sequence or variable that no patient has, before any scan is measured. */
function refuseInputsMissingForAll(
  { file }: OpenModel,
  source: string,
  recipe: Recipe,
  ready: readonly Candidate[],
  columns: readonly ClinicalColumn[],
): void {
  const { inputs } = file.training
  const refuse = (empty: ReadonlySet<string>, advice: Note): void => {
    const patients = ready.map(({ patient }) => patient.code)
    refuseEmptyInputs(source, inputs, patients, (name) => empty.has(name), advice)
  }
  const present = new Set(ready.flatMap(({ exam }) => exam?.scans.map((own) => own.sequence) ?? []))
  for (const sequence of allSequences(recipe).filter((name) => !present.has(name))) {
    const features = featureColumnsOf(recipe).filter(({ part }) => part.sequence === sequence)
    refuse(
      new Set(features.map(({ name }) => name)),
      message(
        `They need the sequence ${sequence}, and the scans are: ${someOf(present)}.`,
        mapSequence(sequence),
      ),
    )
  }
  const blank = columns.filter(({ valueOf }) => ready.every((own) => (valueOf(own) ?? '') === ''))
  const [wanted, offered] = [inputs, columns].map((own) => own.map(({ name }) => name))
  const found = matchNames(wanted, offered)
  refuse(new Set(wanted.filter((_, j) => blank.some(({ name }) => name === found[j]))), fillColumns)
}

/**
 * Plans the measurement of new patients' scans. All of a patient's usable sequences are measured,
 * so no prediction depends on the other patients.
 */
export async function planScans(input: JobInput<'models.planScans'>): Promise<ScanPlan> {
  const { cohort, rows, everyExam, source } = input
  const opened = await readModel(input.modelPath)
  const { file } = opened
  const trained = recipeFor(opened, cohort, input.settings)
  const recipe: Recipe = everyExam ? { ...trained, exams: 'each' } : trained
  const sampled = file.recipe?.samplesLabels ? classNames(file) : null
  const mislabelled = new Set<string>()
  const problemOf = (candidate: Candidate): string | null => {
    const problem = labelProblem(candidate, recipe, file.recipe?.labels ?? [])
    if (problem) mislabelled.add(candidate.name)
    return problem ?? missingImaging(candidate, recipe, sampled)
  }
  const entries = entriesOf(cohort, recipe, rows).map((entry) =>
    entry.candidate ? { ...entry, failure: problemOf(entry.candidate) } : entry,
  )
  const ready = entries.flatMap(({ candidate, failure }) => (failure ? [] : (candidate ?? [])))
  const { readings, ...exams } = planExams(ready, recipe, sampled, false)
  const readingOf = new Map(ready.map((candidate, n) => [candidate, readings[n].at(0)]))
  const columns = clinicalColumns(opened, recipe, input)
  refuseInputsMissingForAll(opened, source, recipe, ready, columns)
  return {
    source,
    recipe,
    needs: protocolNeeds(recipe),
    ...exams,
    marginsMm: [0],
    scale: file.recipe?.scale ?? null,
    estimatesSites: combatsOf(requireFitted(opened).model).some(
      ({ newSite }) => (input.settings.newSite ?? newSite) === 'estimate',
    ),
    columns: columns.map(({ name }) => name),
    notes:
      mislabelled.size > 0
        ? [
            message(
              `Masks whose labels the model does not know: ${mislabelled.size}.`,
              nameTheLabels,
            ),
          ]
        : [],
    cases: entries.map(({ candidate, ...entry }) => ({
      ...entry,
      person: candidate?.patient.person ?? entry.patient,
      reading: (candidate && readingOf.get(candidate)) ?? null,
      cells: columns.map(({ valueOf }) => String((candidate && valueOf(candidate)) ?? '')),
    })),
  }
}
