import { parse } from 'node:path'
import { groupBy } from '../../rules/group-by'
import type { ModelSource } from '../../contract/jobs/models'
import type { NyulScale } from '../../contract/preprocessing'
import { recipeVersions } from '../../rules/recipe-versions'
import type { Results } from '../../contract/results'
import type { RunPlan } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import { mainEndpoint } from '../../contract/table-import'
import type { TrainingTable } from '../../contract/training-table'
import { isOutline, nameLabels, schemesFitting } from '../../engine/image/labels'
import type { ModelFile, ModelRecipe } from '../../formats/model/schema'
import { rowId } from '../../formats/table/ids'
import { readPlan } from '../reports/stored'
import { withTrainedVoxels } from '../studies/plan-voxel-sizes'

type Provenance = Pick<ModelFile, 'name' | 'question' | 'outcome' | 'rows' | 'recipe'> & {
  readonly scanKeys: readonly string[]
  /** Set if the tumour volume was read from a column, and not measured. */
  readonly volumeColumn?: string
}
type Labels = ModelRecipe['labels']

/**
 * Drops the wildcard `*`, so that unexpected values from another hospital are not silently put in a
 * class.
 */
function withoutWildcard(values: readonly (string | number)[] = []): string[] {
  return values.map(String).filter((value) => value !== '*')
}

function labelsUsed({ study, recipe, exams }: RunPlan): Labels {
  const usesLabels =
    study.outcome?.use === 'labels' ||
    recipe.regions.some((region) => region.use === 'labels' && region.labels !== undefined)
  const all = usesLabels ? exams.flatMap(({ labels }) => labels) : []
  return [...groupBy(all, ({ value, name }) => `${value} ${name}`).values()]
    .map(([{ value, name }]) => ({ value, name }))
    .sort((a, b) => a.value - b.value)
}

/**
 * The label naming to store in the model. The cohort's names override the study's, so store the
 * names that the run actually used. A scheme is preferred, because it leaves a binary outline unnamed.
 */
function namingOf(labels: Labels, asked: Recipe['labels']): Recipe['labels'] {
  if (labels.length === 0) return undefined
  const schemes = schemesFitting(labels.map(({ value }) => value)).filter((id) =>
    nameLabels(labels, id).every(({ name }, n) => name === labels[n].name),
  )
  if (labels.length > 1 && schemes.length > 0)
    return schemes.find((id) => id === asked) ?? schemes[0]
  const unambiguous = [...groupBy(labels, ({ value }) => value).values()].filter(
    ({ length }) => length === 1,
  )
  return Object.fromEntries(unambiguous.map(([{ value, name }]) => [value, name]))
}

/**
 * If most training masks came from a segmenter, the model asks for that segmenter, even if its
 * study did not.
 */
function segmenterOf({ recipe, masks }: RunPlan): string | undefined {
  const isMostlyAutomatic = masks && masks.manual < masks.automatic + masks.accepted + masks.edited
  return recipe.segmenter ?? (isMostlyAutomatic ? masks.segmenters[0] : undefined)
}

function recipeOf(plan: RunPlan, scale: NyulScale | null): ModelRecipe | null {
  const { recipe, study } = plan
  if (recipe.measurements.length === 0) return null
  const labels = labelsUsed(plan)
  const divided = plan.exams.filter((exam) => !isOutline(exam.labels))
  return {
    settings: {
      ...recipe,
      measurements: withTrainedVoxels(plan),
      labels: namingOf(labelsUsed({ ...plan, exams: divided }), recipe.labels),
      segmenter: segmenterOf(plan),
    },
    versions: recipeVersions(recipe),
    scale,
    labels,
    samplesLabels: study.outcome?.use === 'labels',
  }
}

function provenanceOfRun(
  plan: RunPlan,
  scale: NyulScale | null,
  results: Results,
  endpoints: readonly string[],
): Provenance {
  const { name, question, outcome } = plan.study
  const named = outcome?.use === 'classes' ? outcome : undefined
  return {
    name,
    question,
    outcome:
      outcome?.use === 'survival'
        ? {
            kind: 'survival',
            endpoint: outcome.endpoint ?? (endpoints.length === 1 ? endpoints[0] : mainEndpoint),
            columns: {},
            cutDays: results.survivalCut?.cutDays ?? null,
          }
        : {
            kind: 'classes',
            classes: plan.classes.map((own, label) => ({
              name: own,
              values: withoutWildcard(named?.classes.at(label)?.values),
            })),
            columns: [...(named ? [named.variable] : []), 'class'],
          },
    rows: {
      id: 'sample',
      site: plan.site,
      vote: results.cohort.rows > results.cohort.samples.length,
    },
    recipe: recipeOf(plan, scale),
    scanKeys: plan.exams.flatMap(({ scans }) => scans.map(({ key }) => key)),
    volumeColumn: plan.volume,
  }
}

function provenanceOfTable(table: TrainingTable, { cohort, survivalCut }: Results): Provenance {
  const { target, negative, positive, survival } = table
  const sides = [negative, positive]
  return {
    name: parse(table.path).name,
    question: '',
    outcome: target
      ? {
          kind: 'classes',
          classes: cohort.classes.map((name, label) => ({
            name,
            values: withoutWildcard(sides.at(label)),
          })),
          columns: [target],
        }
      : {
          kind: 'survival',
          endpoint: null,
          columns: survival,
          cutDays: survivalCut?.cutDays ?? null,
        },
    rows: { id: table.id ?? rowId, site: table.site ?? null, vote: table.vote },
    recipe: null,
    scanKeys: [],
    volumeColumn: table.volume,
  }
}

/**
 * How the training data were read. The model file records this, so that new patients are read in
 * the same way.
 */
export async function provenanceOf(
  source: ModelSource,
  results: Results,
  endpoints: readonly string[],
): Promise<Provenance> {
  return 'runPath' in source
    ? provenanceOfRun(await readPlan(source.runPath), source.scale, results, endpoints)
    : provenanceOfTable(source.table, results)
}
