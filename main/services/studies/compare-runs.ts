import { isDeepStrictEqual } from 'node:util'
import type { DataChange, PlannedCase, PlannedExam, RunPlan } from '../../contract/run'

/** Imported features are compared one by one, and reported together. */
const importedMark = 'imported:'

/** The inputs that a run read for one case, keyed by the name that the user sees. */
function inputsOfCase(plan: RunPlan, item: PlannedCase): Map<string, unknown> {
  const { study, classes, variables, importedFeatures, needs } = plan
  const exams = item.readings
    .slice(0, 1)
    .flatMap(({ exam, baseline }) => (baseline === null ? [exam] : [exam, baseline]))
    .map((index) => plan.exams[index])
  const ofExams = (name: string, read: (exam: PlannedExam) => unknown): [string, unknown][] =>
    exams.length > 0 ? [[name, exams.map((exam) => read(exam) ?? null)]] : []
  const ofScans = [...needs.sequences, ...(needs.optional ?? [])].flatMap((name) => {
    const scanOf = ({ scans }: PlannedExam): PlannedExam['scans'][number] | undefined =>
      scans.find(({ sequence }) => sequence === name)
    return [
      ...ofExams(`The ${name} scan`, (exam) => scanOf(exam)?.key),
      ...ofExams(`The alignment of ${name}`, (exam) => scanOf(exam)?.adjustment),
    ]
  })
  const { outcome } = study
  return new Map<string, unknown>([
    ...(outcome?.use === 'classes' && item.label !== null
      ? [[`The class of ${outcome.variable}`, classes[item.label]] as const]
      : []),
    ...(outcome?.use === 'survival' ? [['Survival', item.survival] as const] : []),
    ...variables.map(({ name }, n) => [`The value of ${name}`, item.values[n]] as const),
    ...ofScans,
    ...ofExams('The mask', ({ segmentation }) => segmentation?.key),
    ...ofExams("The labels' names", ({ labels }) => labels.map(({ value, name }) => [value, name])),
    ...ofExams('The brain mask', ({ brain }) => brain?.key),
    ...importedFeatures.map((name, n) => [`${importedMark}${name}`, item.imported[n]] as const),
  ])
}

/**
 * How the data of two runs differ: which cases each used, and which inputs changed for the shared
 * cases.
 */
export function dataChanges(plan: RunPlan, other: RunPlan): DataChange {
  const others = new Map(other.cases.map((item) => [item.name, item]))
  const names = new Set(plan.cases.map(({ name }) => name))
  const changed = new Map<string, Set<string>>()
  for (const item of plan.cases) {
    const otherCase = others.get(item.name)
    if (!otherCase) continue
    const theirs = inputsOfCase(other, otherCase)
    for (const [part, value] of inputsOfCase(plan, item)) {
      if (!theirs.has(part) || isDeepStrictEqual(value, theirs.get(part))) continue
      const what = part.startsWith(importedMark) ? 'Imported features' : part
      changed.set(what, (changed.get(what) ?? new Set<string>()).add(item.name))
    }
  }
  return {
    onlyHere: [...names].filter((name) => !others.has(name)),
    onlyThere: [...others.keys()].filter((name) => !names.has(name)),
    changed: Array.from(changed, ([what, patients]) => ({ what, patients: [...patients] })),
  }
}
