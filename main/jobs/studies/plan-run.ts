import type { Patient } from '../../contract/cohort'
import { groupBy } from '../../rules/group-by'
import type { JobInput } from '../../contract/jobs'
import type { PlannedRun } from '../../contract/jobs/studies'
import { message, someOf } from '../../contract/messages'
import { parseInput } from '../../contract/parse-input'
import type { Exclusion, PlannedCase, Reading, RunPlan, Selection } from '../../contract/run'
import { shippedSegmenter } from '../../contract/segmenting'
import { recipeSettings, type Study, studySettings } from '../../contract/study'
import { allSequences, protocolNeeds, seriesSequences } from '../../engine/study/protocol'
import { checkPlannedAnalysis, measuredNames } from './check-analysis'
import { type Findings, sameText } from './findings'
import { type Candidate, candidatesOf, masksPerExam, missingImaging, planExams } from './plan-exams'
import { guardPlan } from './plan-guard'
import { importedReader, variablesNamedBy, withTableVariables } from './plan-imported'
import { checkLabels } from './plan-labels'
import { otherOutcome, outcomeReader } from './plan-outcome'
import { chooseSequences, withStudyNames } from './plan-sequences'
import { resolveVariables } from './plan-variables'
import { setCommonVoxelSize } from './plan-voxel-sizes'

const addMeasurement = { action: 'Add a measurement', setting: 'measurements' }

type Arms = Study['analysis']['arms']

/** Repeats each arm that has `{sequence}` in its name. */
function expandArms(arms: Arms, sequences: readonly string[]): Arms {
  return arms.flatMap((arm) => {
    if (!arm.name.includes('{sequence}')) return [arm]
    const fill = (text: string, sequence: string): string => text.split('{sequence}').join(sequence)
    return sequences.map((sequence) => {
      // The pattern t1_* would also take the features of t1_post.
      const longer = sequences.filter((other) => other.startsWith(`${sequence}_`))
      return {
        ...arm,
        name: fill(arm.name, sequence),
        features: arm.features.map((pattern) => fill(pattern, sequence)),
        except: [
          ...arm.except.map((pattern) => fill(pattern, sequence)),
          ...longer.flatMap((other) => arm.features.map((pattern) => fill(pattern, other))),
        ],
      }
    })
  })
}

function noteExclusions(exclusions: readonly Exclusion[], { notes }: Findings): void {
  for (const [reason, group] of groupBy(exclusions, (exclusion) => exclusion.reason)) {
    notes.push(`Left out (${reason}): ${someOf(group.map(({ patient }) => patient))}.`)
  }
}

/**
 * Warns if the main masks are by different readers. If a patient lacks the first reader's mask, the
 * next reader's is measured.
 */
function noteMainReaders(candidates: readonly Candidate[], { notes }: Findings): void {
  const readers = candidates.flatMap(({ exam }) => exam?.segmentations.at(0)?.reader ?? [])
  const counts = [...groupBy(readers, (reader) => reader)].map(
    ([reader, { length }]) => `${reader || 'unnamed'} (${length})`,
  )
  if (counts.length > 1) notes.push(`The main masks are not all by one reader: ${someOf(counts)}.`)
}

function noteUnusedMasks(candidates: readonly Candidate[], { notes }: Findings): void {
  const used = masksPerExam(candidates)
  const withMore = candidates.filter(({ exam }) => (exam?.segmentations.length ?? 0) > used)
  if (withMore.length > 0)
    notes.push(
      `Readers are compared on ${used} masks of each exam, because few exams have more: ${someOf(withMore.map(({ name }) => name))}.`,
    )
}

function noteClasses({ study, classes, cases }: RunPlan, { notes }: Findings): void {
  const { outcome } = study
  if (outcome?.use === 'classes') {
    const counts = classes.map(
      (name, n) => `${name} (${cases.filter(({ label }) => label === n).length})`,
    )
    const positive = classes.length === 2 ? ` The positive class is ${classes[1]}.` : ''
    notes.push(`The classes of ${outcome.variable}: ${counts.join(', ')}.${positive}`)
  }
  if (outcome?.use === 'labels' && outcome.standsInFor) {
    notes.push(
      `The tumour regions (${classes.join(', ')}) stand in for the classes. This shows the method at work, and says nothing about ${outcome.standsInFor}.`,
    )
  }
}

/**
 * The patients and exams that a manifest lists. If an exam failed to import, its earlier scans are
 * not used.
 */
function selected(patients: readonly Patient[], selection: Selection): Patient[] {
  const [chosen, unreadable] = [new Set(selection.patients), new Set(selection.unreadable)]
  const listed = groupBy(selection.exams ?? [], ({ patient }) => patient)
  return patients
    .filter(({ code }) => chosen.has(code))
    .map((patient) => ({
      ...patient,
      exams: patient.exams
        .filter(({ name }) => listed.get(patient.code)?.some(({ exam }) => exam === name) ?? true)
        .map((exam) =>
          unreadable.has(`${patient.code}, ${exam.name}`) ? { ...exam, scans: [] } : exam,
        ),
    }))
}

/** Plans a study on a cohort: which patients and scans it uses, and any problems that stop it. */
export function planRun({
  tables,
  selection = null,
  ...input
}: JobInput<'studies.plan'>): PlannedRun {
  const study = parseInput(studySettings, input.study, 'The study')
  const patients = selection ? selected(input.cohort.patients, selection) : input.cohort.patients
  const findings: Findings = { problems: [], notes: [] }
  const cohort = withTableVariables(study, { ...input.cohort, patients }, tables, findings)
  const unreadable = selection?.unreadable ?? []
  const asked = recipeSettings.strip().parse(study)
  const everyone = cohort.patients.flatMap((patient) =>
    candidatesOf(
      { ...patient, exams: patient.exams.map((exam) => withStudyNames(exam, asked)) },
      asked,
    ),
  )
  const exclusions = unreadable.map((patient) => ({
    patient,
    // An import names an exam that it could not read as "patient, exam".
    code: patient.replace(/, [^,]*$/, ''),
    reason: 'Files that could not be read',
  }))
  const without = (
    some: Candidate[],
    exclusionReason: (candidate: Candidate) => string | null,
  ): Candidate[] =>
    some.filter((candidate) => {
      const reason = exclusionReason(candidate)
      if (reason !== null)
        exclusions.push({ patient: candidate.name, code: candidate.patient.code, reason })
      return reason === null
    })

  const included = without(everyone, ({ patient }) => patient.exclusion)
  const problemsBefore = findings.problems.length
  const outcome = outcomeReader(
    study.outcome,
    cohort,
    included.map(({ clinical }) => clinical),
    findings,
  )
  const isOutcomeRead = findings.problems.length === problemsBefore
  const known = without(included, ({ clinical }) => outcome.exclusionReason(clinical))
  const imaged = known.flatMap(({ exam }) =>
    exam?.scans.length && exam.segmentations.length ? [exam] : [],
  )
  const measures = asked.measurements.length > 0
  if (measures && imaged.length === 0 && known.length > 0) {
    findings.problems.push(
      message(
        'No patient has both scans and a segmentation. Import masks, or draw them in the viewer.',
        {
          action: 'For gliomas, segment them automatically',
          setting: 'segmenter',
          value: shippedSegmenter,
        },
      ),
    )
  }
  const recipe = imaged.length > 0 || !measures ? chooseSequences(asked, imaged, findings) : asked
  const named = study.outcome?.use === 'labels' ? study.outcome.labels : null
  const segmentations = measures ? imaged.flatMap((exam) => exam.segmentations) : []
  const labelNames = checkLabels(recipe, named, segmentations, findings)
  const sampled = named && (named.length > 0 ? named : labelNames)
  if (sampled?.length === 1) {
    findings.problems.push(
      message(`The study classifies labels, and there is only one: ${sampled[0]}.`, otherOutcome),
    )
  }
  if (named && !measures) {
    findings.problems.push(
      message(
        'The study classifies labels, and it measures no scan.',
        addMeasurement,
        otherOutcome,
      ),
    )
  }
  const measured = measuredNames(recipe, findings)
  const { subgroups, ...variables } = resolveVariables(study, cohort, outcome.variable, findings)
  const namesWithRole = variablesNamedBy(study)
  const imported = importedReader(
    study.featureTables,
    tables,
    (heading) => !namesWithRole.some((name) => sameText(name, heading)),
  )
  if (!measures && study.featureTables.length + variables.covariates.length === 0) {
    findings.problems.push(
      message(
        'The study has nothing to predict from.',
        addMeasurement,
        { action: 'Add a feature table', setting: 'featureTables' },
        { action: 'Add a covariate', setting: 'covariates' },
      ),
    )
  }

  const importedOf = ({ patient, exam }: Candidate): number[] =>
    imported.valuesOf(patient.id, exam?.id ?? null)
  const candidates =
    findings.problems.length > 0
      ? []
      : without(known, (candidate) => {
          if (variables.site && !candidate.clinical.variables.has(variables.site))
            return `No value of ${variables.site}`
          const unlisted = imported.names.length > 0 && importedOf(candidate).every(Number.isNaN)
          return unlisted ? 'Not in the feature table' : missingImaging(candidate, recipe, sampled)
        })
  noteExclusions(exclusions, findings)
  if (measures) noteMainReaders(candidates, findings)
  if (measures && study.replicates.readers) noteUnusedMasks(candidates, findings)
  if (findings.problems.length === 0 && candidates.length === 0) {
    const reasons = someOf(new Set(exclusions.map(({ reason }) => reason)))
    findings.problems.push(
      `No patient can take part${exclusions.length > 0 ? ` (${reasons})` : ''}. Import what the study needs.`,
    )
  }
  const { readings, ...exams } = planExams(candidates, recipe, sampled, study.replicates.readers)
  const people = new Map(input.cohort.patients.map(({ code, person }) => [code, person]))
  const personOf = (code: string): string => people.get(code) ?? code
  const caseOf = (candidate: Candidate, own: readonly Reading[]): PlannedCase => ({
    patient: candidate.patient.person,
    patientId: candidate.patient.id,
    examId: candidate.exam?.id ?? null,
    name: candidate.name,
    readings: own,
    values: variables.variables.map(({ name }) => candidate.clinical.variables.get(name) ?? null),
    label: outcome.label(candidate.clinical),
    survival: outcome.survival(candidate.clinical),
    imported: importedOf(candidate),
  })
  const cases = candidates.map((candidate, n) => caseOf(candidate, readings[n]))
  const sequences = allSequences(recipe)
  const still = sequences.filter((name) => !seriesSequences(recipe).includes(name))
  const labelClasses = sampled?.map((id) => labelNames.find((name) => sameText(name, id)) ?? id)
  const vouched = tables.flatMap((table) => table.vouched ?? [])
  const plan: RunPlan = {
    format: 1,
    study,
    analysis: {
      ...study.analysis,
      subgroups,
      arms: expandArms(study.analysis.arms, still.length > 0 ? still : sequences),
    },
    cohort: { id: cohort.id, name: cohort.name, patients: patients.length + unreadable.length },
    selection,
    recipe: setCommonVoxelSize(recipe, exams.exams, study.commonVoxelSize, findings),
    needs: protocolNeeds(recipe),
    ...exams,
    marginsMm: [...new Set([0, ...study.replicates.marginsMm])],
    classes: labelClasses ?? outcome.classes,
    ...variables,
    importedFeatures: imported.names,
    importedLevels: Object.fromEntries(
      vouched.flatMap(({ name, levels }) => (levels ? [[name, levels]] : [])),
    ),
    featureCount: (measured?.length ?? 0) + imported.names.length,
    cases,
    exclusions: exclusions.map(({ code, ...own }) =>
      personOf(code) === own.patient ? own : { ...own, person: personOf(code) },
    ),
    notes: findings.notes,
  }
  if (findings.problems.length === 0) noteClasses(plan, findings)
  const headings = new Map(imported.names.map((name, n) => [name, imported.headings[n]]))
  for (const { name } of vouched) headings.delete(name)
  const { variable } = outcome
  const written =
    variable === null
      ? undefined
      : candidates.map(({ clinical }) => clinical.variables.get(variable))
  const whole = guardPlan(plan, headings, written, findings)
  // If other problems leave the cases unknown, check the largest possible set: all patients with an
  // outcome.
  const atMost = (): PlannedCase[] | null =>
    isOutcomeRead && !named && known.length > 0 ? known.map((own) => caseOf(own, [])) : null
  const tablesFound = study.featureTables.every((name) =>
    tables.some((table) => sameText(table.name, name)),
  )
  const later = checkPlannedAnalysis(
    whole,
    cases.length > 0 ? whole.cases : atMost(),
    tablesFound ? measured : null,
  )
  return { plan: whole, problems: [...findings.problems, ...later] }
}

export const planAsText = (input: JobInput<'studies.plan'>): string =>
  JSON.stringify(planRun(input))
