import type { Start } from './fit-network'
import { missingSequences, type Segmenter, type StageName } from '../segmenter'
import type { TrainingExam } from './training-exam'

/**
 * With this many new patients, the weights end halfway between the base's and the retrained ones.
 */
const halfwayPatients = 8

/**
 * For each label, the base's class with the same name, or with the same value if both use the same
 * values. Null if there is no match.
 */
function matchLabels(base: Segmenter, { labels }: TrainingExam): (number | null)[] {
  const sharesValues = base.labels.every(({ value }) =>
    labels.some((label) => label.value === value),
  )
  return labels.map(({ name, value }) => {
    const named = base.labels.findIndex((label) => label.name === name)
    const valued = base.labels.findIndex((label) => sharesValues && label.value === value)
    return 1 + (named >= 0 ? named : valued) || null
  })
}

/**
 * Sets up the fine-tuning of one of a base's ensembles. Training on a few patients would make it
 * forget the others, so if the task is the same, the weights move only part of the way (Wortsman et
 * al., CVPR 2022).
 */
export function startFrom(
  base: Segmenter | undefined,
  part: StageName | 'corrector',
  exams: readonly TrainingExam[],
): Start | null {
  const ensemble = part === 'corrector' ? base?.corrector : base?.stages[part]
  if (!base || !ensemble) return null
  const matches = matchLabels(base, exams[0])
  const hasSequences = missingSequences(base, exams[0].sequences).length === 0
  const hasLabels = matches.length === base.labels.length && !matches.includes(null)
  const patients = new Set(exams.map(({ patient }) => patient)).size
  const isSameTask = hasSequences && (hasLabels || part === 'corrector')
  const share = isSameTask ? patients / (patients + halfwayPatients) : 1
  if (part === 'corrector') return { ensemble, classCount: 2, classes: [[0], [1]], share }
  // A label that is new starts from the mean of the base's labels.
  const classes = matches.map((match) => (match ? [match] : base.labels.map((_, n) => n + 1)))
  return { ensemble, classCount: base.labels.length + 1, classes: [[0], ...classes], share }
}
