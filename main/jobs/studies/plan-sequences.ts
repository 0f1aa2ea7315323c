import type { Exam } from '../../contract/cohort'
import { withComputedAdc } from '../../rules/diffusion'
import { message, type Remedy, someOf } from '../../contract/messages'
import type { Recipe } from '../../contract/study'
import { tooFewFrames } from '../../engine/perfusion/bolus'
import { allSequences, partsOf, readsScans, seriesSequences } from '../../engine/study/protocol'
import { type Findings, inNaturalOrder } from './findings'
import { checkHabitats, markQuantitativeMaps } from './plan-quantitative'

/**
 * An optional sequence is used only if this fraction of exams has it. Otherwise too many values
 * would be imputed.
 */
const minExamFraction = 0.8

export function mapSequence(name: string): Remedy {
  return {
    action: `Say which of those is ${name}`,
    setting: 'sequenceNames',
    example: `${name}=NAME`,
  }
}

/** An exam with its sequences under the study's names. */
export function withStudyNames(exam: Exam, { sequenceNames }: Recipe): Exam {
  const taken = (name: string): boolean => sequenceNames.some(({ study }) => study === name)
  const renamed = (name: string): string =>
    sequenceNames.find(({ cohort }) => cohort === name)?.study ??
    (taken(name) ? `${name} (replaced)` : name)
  const rename = <Item extends { sequence: string | null }>(item: Item): Item => ({
    ...item,
    sequence: item.sequence && renamed(item.sequence),
  })
  return {
    ...exam,
    scans: withComputedAdc(exam.scans.map(rename)),
    segmentations: exam.segmentations.map(rename),
    brainMask: exam.brainMask && rename(exam.brainMask),
  }
}

function checkKinds(recipe: Recipe, exams: readonly Exam[], { problems }: Findings): void {
  const dynamic = seriesSequences(recipe)
  for (const name of allSequences(recipe)) {
    const scans = exams.flatMap((exam) => exam.scans.filter(({ sequence }) => sequence === name))
    const wanted = dynamic.includes(name)
    if (scans.length === 0 || scans.some(({ summary }) => summary.frames > 1 === wanted)) continue
    problems.push(
      wanted
        ? `The ${name} scans are single volumes, and the study needs a series over time. Import the 4D series.`
        : message(`The ${name} scans are series over time.`, {
            action: `Name ${name} in a frames or perfusion measurement`,
            setting: 'measurements',
          }),
    )
  }
}

/**
 * Reports a problem only if even the longest series is too short. A single short series fails when
 * it is measured.
 */
function checkFrames(recipe: Recipe, exams: readonly Exam[], { problems }: Findings): void {
  for (const { kind, choice, sequence } of partsOf(recipe)) {
    const longest = exams
      .flatMap(({ scans }) => scans.filter((scan) => scan.sequence === sequence))
      .reduce((most, { summary }) => Math.max(most, summary.frames), 1)
    // Baseline frames from a variable override the measurement's setting.
    const given = { ...choice, ...(recipe.baselineVariable && { baselineFrames: undefined }) }
    const cause = kind.reads === 'series' && longest > 1 && tooFewFrames(longest, given)
    if (cause)
      problems.push(message(cause, { action: 'Change the measurement', setting: 'measurements' }))
  }
}

/** Decides which sequences the study uses, from those that the exams have. */
export function chooseSequences(
  recipe: Recipe,
  exams: readonly Exam[],
  findings: Findings,
): Recipe {
  if (recipe.measurements.length === 0) return { ...recipe, sequences: [], optionalSequences: [] }
  // A study of masks alone needs no sequence: each mask is measured on the scan that it was drawn
  // on.
  if (!readsScans(recipe) && allSequences(recipe).length === 0) return recipe
  const scans = exams.flatMap((exam) => exam.scans)
  const countOf = (name: string): number => scans.filter(({ sequence }) => sequence === name).length
  const present = inNaturalOrder(scans.map(({ sequence }) => sequence))
  const common = (name: string): boolean =>
    countOf(name) >= Math.max(1, minExamFraction * exams.length)
  const dynamic = seriesSequences(recipe)
  const suitable = present.filter(
    (name) =>
      dynamic.includes(name) ||
      scans.some(({ sequence, summary }) => sequence === name && summary.frames === 1),
  )
  const held = `Of ${exams.length} exams, the cohort has: ${someOf(present.map((name) => `${name} (${countOf(name)})`))}.`
  const offered = allSequences(recipe).length > 0 ? recipe.optionalSequences : suitable
  const optionalSequences = offered.filter(
    (name) => common(name) && !recipe.sequences.includes(name),
  )
  const settled = { ...recipe, optionalSequences }

  for (const name of recipe.sequences.filter((required) => countOf(required) === 0)) {
    findings.problems.push(
      message(`The study needs the sequence ${name}. ${held}`, mapSequence(name)),
    )
  }
  if (allSequences(settled).length === 0) {
    const usable = suitable.filter(common).join(',') || undefined
    findings.problems.push(
      message(`Too few exams have any of the study's sequences (${someOf(offered)}). ${held}`, {
        action: "Use the cohort's sequences",
        setting: 'sequences',
        value: usable,
      }),
    )
    return settled
  }
  for (const name of offered.filter((optional) => !recipe.sequences.includes(optional))) {
    const count = `${countOf(name)} of ${exams.length} exams have it`
    if (!common(name)) findings.notes.push(`The optional sequence ${name} is left out: ${count}.`)
    else if (countOf(name) < exams.length) {
      findings.notes.push(
        `The optional sequence ${name} is used: ${count}, and the rest have missing values.`,
      )
    }
  }
  for (const choice of recipe.measurements) {
    const unlisted = choice.sequences?.find(
      (name) => !offered.includes(name) && !recipe.sequences.includes(name),
    )
    if (unlisted) {
      findings.problems.push(
        message(
          `A ${choice.use} measurement names ${unlisted}, which is not among the study's sequences.`,
          {
            action: `Add ${unlisted}`,
            setting: 'sequences',
            value: [...recipe.sequences, unlisted].join(','),
          },
        ),
      )
    }
  }
  if (partsOf(settled).length === 0) {
    findings.problems.push(
      message(`No measurement suits the sequences ${someOf(allSequences(settled))}.`, {
        action: 'Name them in a measurement',
        setting: 'measurements',
      }),
    )
  }
  const { reference } = recipe.preprocessing
  if (reference && countOf(reference) === 0) {
    findings.problems.push(
      message(`The study aligns its scans to ${reference}, which no exam has. ${held}`, {
        action: 'Choose another reference',
        setting: 'preprocessing.reference',
      }),
    )
  }
  checkKinds(settled, exams, findings)
  checkFrames(settled, exams, findings)
  const whole = markQuantitativeMaps(settled, findings)
  checkHabitats(whole, findings)
  return whole
}
