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
import { labelSchemes } from '../../engine/image/labels'
import type { ModelFile, ModelRecipe } from '../../formats/model/schema'
import { rowId } from '../../formats/table/ids'
import { readPlan } from '../reports/stored'
import { withTrainedVoxels } from '../studies/plan-voxel-sizes'

type Provenance = Pick<ModelFile, 'name' | 'question' | 'outcome' | 'rows' | 'recipe'> & {
  readonly scanKeys: readonly string[]
  /** Where the volume was not measured, but read from a column. */
  readonly volumeColumn?: string
}
type Labels = ModelRecipe['labels']

/** Without the `*` that took all other values, since another hospital's must be asked about. */
function listed(values: readonly (string | number)[] = []): string[] {
  return values.map(String).filter((value) => value !== '*')
}

function labelsTold({ study, recipe, exams }: RunPlan): Labels {
  const tellsApart =
    study.outcome?.use === 'labels' ||
    recipe.regions.some((region) => region.use === 'labels' && region.labels !== undefined)
  const all = tellsApart ? exams.flatMap(({ labels }) => labels) : []
  return [...groupBy(all, ({ value, name }) => `${value} ${name}`).values()]
    .map(([{ value, name }]) => ({ value, name }))
    .sort((a, b) => a.value - b.value)
}

/** The cohort's own names override the study's, so what is frozen is what the run really read. */
function namingOf(labels: Labels, asked: Recipe['labels']): Recipe['labels'] {
  const scheme = typeof asked === 'string' ? labelSchemes[asked].labels : []
  const inScheme = (label: Labels[number]): boolean =>
    scheme.some(({ value, name }) => value === label.value && name === label.name)
  if (labels.length === 0) return undefined
  if (labels.every(inScheme)) return asked
  const unambiguous = [...groupBy(labels, ({ value }) => value).values()].filter(
    ({ length }) => length === 1,
  )
  return Object.fromEntries(unambiguous.map(([{ value, name }]) => [value, name]))
}

/** A model that learned mostly from one segmenter's masks asks for it, though its study did not. */
function segmenterOf({ recipe, masks }: RunPlan): string | undefined {
  const isMostlyAutomatic = masks && masks.manual < masks.automatic + masks.accepted + masks.edited
  return recipe.segmenter ?? (isMostlyAutomatic ? masks.segmenters[0] : undefined)
}

function recipeOf(plan: RunPlan, scale: NyulScale | null): ModelRecipe | null {
  const { recipe, study } = plan
  if (recipe.measurements.length === 0) return null
  const labels = labelsTold(plan)
  return {
    settings: {
      ...recipe,
      measurements: withTrainedVoxels(plan),
      labels: namingOf(labels, recipe.labels),
      segmenter: segmenterOf(plan),
    },
    versions: recipeVersions(recipe),
    scale,
    labels,
    samplesLabels: study.outcome?.use === 'labels',
  }
}

function ofRun(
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
              values: listed(named?.classes.at(label)?.values),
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

function ofTable(table: TrainingTable, { cohort, survivalCut }: Results): Provenance {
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
            values: listed(sides.at(label)),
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

/** What a model file must say of its origin, for new patients to be read in the same way. */
export async function provenanceOf(
  source: ModelSource,
  results: Results,
  endpoints: readonly string[],
): Promise<Provenance> {
  return 'runPath' in source
    ? ofRun(await readPlan(source.runPath), source.scale, results, endpoints)
    : ofTable(source.table, results)
}
