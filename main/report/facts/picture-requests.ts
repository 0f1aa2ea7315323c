import type { PictureRequest, ExamplePatient } from '../../contract/jobs/reports'
import { placeTitle } from '../../engine/naming/places'
import { groupBy } from '../../rules/group-by'
import type { Results } from '../../contract/results'
import type { RunAccount, RunPlan } from '../../contract/run'
import { heldOutClass } from '../../engine/validation/scoring/predicted-class'
import { featureColumnsOf } from '../../engine/study/columns'
import { allSequences, partsOf } from '../../engine/study/protocol'
import { widestRanking } from '../figures/results/features'
import { fittedTrees } from '../figures/results/tree'
import { leadingFits, outcomeGroups } from '../figures/results/wording'
import { fixed, percent, significant } from '../figures/text'

const [mostTreeFeatures, galleryWidth, mostGroups, mostFlagged] = [4, 5, 4, 4]

/** The exam and label behind each sample's name. */
function sourcesOf({ cases, exams }: RunPlan): Map<string, Omit<ExamplePatient, 'caption'>> {
  return new Map(
    cases.flatMap(({ name, readings }) =>
      readings.slice(0, 1).flatMap(({ exam }) => {
        const { labels, sampleLabels } = exams[exam]
        if (!sampleLabels)
          return [[name, { patient: name, exam, label: null as number | null }] as const]
        return labels.map(
          (label) =>
            [`${name} ${label.name}`, { patient: name, exam, label: label.value }] as const,
        )
      }),
    ),
  )
}

/** Requests pictures of the exams with the worst quality findings. */
export function qualityRequests(
  { exams, recipe }: RunPlan,
  { quality }: RunAccount,
): PictureRequest[] {
  const worst = [
    ...groupBy(
      quality.toSorted((a, b) => b.concern - a.concern),
      ({ subject }) => subject,
    ).values(),
  ]
  const flagged = worst
    .slice(0, mostFlagged)
    .flatMap(([{ subject, sequence: own, concern, summary }]): ExamplePatient[] => {
      const exam = exams.findIndex((planned) => planned.subject === subject)
      const shown = own || allSequences(recipe).at(0)
      return exam < 0 || !shown
        ? []
        : [
            {
              patient: subject,
              exam,
              label: null,
              sequence: shown,
              caption: `${subject}\n${placeTitle(shown)}, concern ${fixed(concern)}\n${summary}`,
            },
          ]
    })
  return flagged.length > 0
    ? [{ kind: 'quality', heading: 'Greatest concern first', examples: flagged }]
    : []
}

/**
 * Chooses the patients for the report's pictures. `valuesOf` returns a feature's value for each
 * sample, or NaN if it is missing.
 */
export function pictureRequests(
  plan: RunPlan,
  account: RunAccount,
  results: Results,
  valuesOf: (feature: string) => readonly number[],
): PictureRequest[] {
  const { recipe, exams } = plan
  const parts = partsOf(recipe).filter(({ sequence }) => sequence !== '')
  if (parts.length === 0 || exams.length === 0) return []
  const sources = sourcesOf(plan)
  const { groups, samples } = outcomeGroups(results.cohort)
  const example = (n: number, detail?: string): ExamplePatient[] => {
    const { name, patient, group } = samples[n]
    const source = sources.get(name)
    return source
      ? [{ ...source, caption: `${patient}\n${groups[group]}${detail ? `, ${detail}` : ''}` }]
      : []
  }
  const columns = featureColumnsOf(recipe).filter(({ part }) => part.sequence !== '')
  const imaged = new Set(columns.map(({ name }) => name))
  const ranked = (feature: string): { n: number; value: number }[] =>
    valuesOf(feature)
      .map((value, n) => ({ n, value }))
      .filter(({ value }) => Number.isFinite(value))
      .sort((a, b) => a.value - b.value)
  const byGroup = [...groupBy([...samples.keys()], (n) => samples[n].group)]
    .sort(([a], [b]) => a - b)
    .slice(0, mostGroups)

  const [first] = ranked(columns[0].name)
    .slice(samples.length >> 1)
    .concat({ n: 0, value: 0 })
  const requests: PictureRequest[] = [
    {
      kind: 'regions',
      heading: `${samples[first.n].name}, ${parts[0].sequence}`,
      feature: columns[0].name,
      examples: example(first.n),
    },
  ]

  const [{ tree } = { tree: [] }] = fittedTrees(results)
  const splits = tree.toSorted((a, b) => b.size - a.size).flatMap(({ split }) => split?.name ?? [])
  for (const feature of [...new Set(splits)]
    .filter((name) => imaged.has(name))
    .slice(0, mostTreeFeatures)) {
    const order = ranked(feature)
    const ends = [...order.slice(0, 1), ...order.slice(-1)]
    const examples = ends.flatMap(({ n, value }, end) =>
      example(n, `${end ? 'highest' : 'lowest'}: ${significant(value)}`),
    )
    requests.push({ kind: 'tree-features', heading: feature, feature, examples })
  }

  const ranking = (widestRanking(results)?.ranking.features ?? []).filter(({ name }) =>
    imaged.has(name),
  )
  if (ranking.length >= 4) {
    const order = ranked(ranking[0].name)
    const typical = byGroup.flatMap(([group]) => {
      const own = order.filter(({ n }) => samples[n].group === group)
      return own.length > 0 ? example(own[own.length >> 1].n) : []
    })
    const shown = typical.length > 2 ? [0, -1] : [0, 1, -2, -1]
    for (const { name, rank } of shown.flatMap((place) => ranking.at(place) ?? []))
      requests.push({
        kind: 'descriptors',
        heading: `Rank ${rank}: ${name}`,
        feature: name,
        examples: typical,
      })
  }

  const selected = leadingFits(results)[0].selected
  const { sequence } = (columns.find(({ name }) => selected.includes(name)) ?? columns[0]).part
  const { classes } = results.cohort
  const { outOfFold } = results.validations[0].overall
  const predicted = outOfFold.scores.flatMap((scores, n) => (scores ? [{ n, scores }] : []))
  classes.slice(0, mostGroups).forEach((name, label) => {
    const own = predicted
      .filter(({ n }) => heldOutClass(outOfFold, n) === label)
      .sort((a, b) => b.scores[label] - a.scores[label])
    const count = Math.min(galleryWidth, own.length)
    const spread = Array.from(
      { length: count },
      (_, place) => own[Math.round((place * (own.length - 1)) / Math.max(1, count - 1))],
    )
    const examples = spread.flatMap(({ n, scores }) =>
      example(n, `${samples[n].group === label ? 'correct' : 'wrong'} (${percent(scores[label])})`),
    )
    requests.push({
      kind: 'gallery',
      heading: `Predicted ${name} (${count} of ${own.length}), ${sequence}`,
      examples: examples.map((example) => ({ ...example, sequence })),
    })
  })

  const dynamic = columns.find(({ part }) => part.kind.reads === 'series')
  if (dynamic) {
    for (const [, members] of byGroup.slice(0, 3))
      requests.push({
        kind: 'curves',
        heading: '',
        feature: dynamic.name,
        examples: example(members[0]),
      })
  }

  requests.push(...qualityRequests(plan, account))
  return requests.filter(({ examples }) => examples.length > 0)
}
