import { responseNames } from '../filters/apply'
import { InputError } from '../input-error'
import { type Choice, entryOf } from '../table'
import type { Convention } from './convention'
import { type Discretisation, spansBrain } from './discretisation'
import type { Family, Feature } from './family'
import { Measurement } from './measurement'
import type { FeatureSettings } from './settings'
import { families } from './table'

const maxColumns = 200_000

export interface FeatureColumn {
  readonly name: string
  /** `original`, or a filter's response. */
  readonly image: string
  readonly family: string
  readonly feature: string
  readonly isSize: boolean
}

/** What is measured on each response of one filter. */
export interface ImagePlan {
  /** Null for the image itself. */
  readonly filter: Choice | null
  readonly responses: readonly string[]
  readonly zScore: boolean
  /** Whether any of its grey levels span the brain's values. */
  readonly spansBrain: boolean
  readonly measurements: readonly Measurement[]
  /** How far beyond the region they read. */
  readonly marginMm: number
  /** The fixed-bin-width rules in use, which can leave too few grey levels. */
  readonly widths: readonly Discretisation[]
}

export interface Plan {
  /** Shape is a separate entry, and comes first. */
  readonly images: readonly ImagePlan[]
  readonly columns: readonly FeatureColumn[]
  readonly names: readonly string[]
}

/** Whether a convention computes a feature that was not asked for by name. */
export function isStandard(
  family: Family,
  feature: Feature<unknown>,
  convention: Convention,
): boolean {
  if (feature.onRequestIn === convention) return false
  if (convention === 'pyradiomics' && family.pyradiomics) return feature.pyradiomics !== undefined
  const standardised = family.features.some(({ ibsi }) => ibsi)
  return !standardised || (feature.ibsi !== undefined && feature.onRequestIn !== 'ibsi')
}

export function chooseFeatures(
  family: Family,
  choice: Choice,
  convention: Convention,
): Feature<unknown>[] {
  const wanted = choice.features as 'all' | string[] | undefined
  const listed = Array.isArray(wanted)
    ? wanted.map((id) => entryOf(family.features, id))
    : family.features.filter(
        (feature) => wanted === 'all' || isStandard(family, feature, convention),
      )
  if (convention === 'pyradiomics' && family.pyradiomics && !wanted) {
    // PyRadiomics lists a class in the order of its methods' names.
    const method = ({ pyradiomics }: Feature<unknown>): string => `${pyradiomics}FeatureValue`
    listed.sort((a, b) => (method(a) < method(b) ? -1 : 1))
  }
  const all = [...listed, ...(family.addedFeatures?.(choice) ?? [])]
  return all.filter(({ id }, n) => all.findIndex((other) => other.id === id) === n)
}

function ruleSuffix(rule: Discretisation): string {
  if ('width' in rule) return `_fbs${String(rule.width).replace('.', '_')}`
  return `_fbn${rule.bins}${rule.over ? `_${rule.over}` : ''}`
}

function planImage(
  settings: FeatureSettings,
  image: Partial<FeatureSettings['images'][number]>,
  choices: readonly Choice[],
): ImagePlan {
  const { convention } = settings
  const filter = image.filter && image.filter.use !== 'original' ? image.filter : null
  const zScore = image.zScore ?? false
  const range = filter || zScore ? undefined : settings.resegment?.range
  const anchor = (rule: Discretisation): Discretisation =>
    'width' in rule && convention === 'ibsi'
      ? { ...rule, from: rule.from ?? range?.[0] ?? undefined }
      : rule
  const common = anchor(image.discretise ?? settings.discretise)
  const widths = new Set<Discretisation>()
  let overBrain = false
  const measurements = choices.flatMap((choice) => {
    const family = entryOf(families, choice.use)
    const own = choice.discretise as Discretisation | undefined
    const discretise = own ? anchor(own) : common
    const features = chooseFeatures(family, choice, convention)
    if (features.length === 0) return []
    const chosen = features.map(({ id }) => id)
    const levelled = 'discretise' in family.params.shape && (family.readsLevels?.(chosen) ?? true)
    if (levelled && 'width' in discretise) widths.add(discretise)
    overBrain ||= levelled && spansBrain(discretise)
    // If a family is listed with several discretisations, its column names include the
    // discretisation.
    const rules = choices
      .filter(({ use }) => use === choice.use)
      .map((other) => JSON.stringify(other.discretise))
    const ending = own && new Set(rules).size > 1 ? ruleSuffix(own) : ''
    return family
      .variants(choice, { convention, discretise, range, chosen })
      .map(
        ({ suffix, parts }) =>
          new Measurement(family, features, { suffix: suffix + ending, parts }, convention),
      )
  })
  const responses = (filter ? responseNames(filter) : ['original']).map((name) =>
    zScore ? `${name}-z` : name,
  )
  const marginMm = measurements.reduce(
    (most, { family }) => Math.max(most, family.marginMm ?? 0),
    0,
  )
  return {
    filter,
    responses,
    zScore,
    spansBrain: overBrain,
    measurements,
    marginMm,
    widths: [...widths],
  }
}

/** The families that are computed on each image. Shape is measured once, on the unfiltered one. */
export function familiesByImage(
  settings: FeatureSettings,
): { image: Partial<FeatureSettings['images'][number]>; choices: Choice[] }[] {
  const ofShape = ({ use }: Choice): boolean => entryOf(families, use).ofShape === true
  const chosen = settings.images.map((image) => image.families ?? settings.families)
  const shapes = new Map(
    chosen
      .flat()
      .filter(ofShape)
      .map((choice) => [JSON.stringify(choice), choice]),
  )
  return [
    { image: {}, choices: [...shapes.values()] },
    ...settings.images.map((image, n) => ({
      image,
      choices: chosen[n].filter((choice) => !ofShape(choice)),
    })),
  ]
}

function makePlan(settings: FeatureSettings): Plan {
  const images = familiesByImage(settings)
    .map(({ image, choices }) => planImage(settings, image, choices))
    .filter(({ measurements }) => measurements.length > 0)
  const count = images.reduce(
    (sum, { responses, measurements }) =>
      measurements.reduce((total, { features }) => total + responses.length * features.length, sum),
    0,
  )
  if (count === 0)
    throw new InputError('The feature settings choose no feature. List a family under "families".')
  if (count > maxColumns) {
    throw new InputError(
      `The feature settings ask for ${count} features, and the limit is ${maxColumns}. Choose fewer filters, directions or distances.`,
    )
  }
  const columns = images.flatMap(({ responses, measurements }) =>
    responses.flatMap((image) =>
      measurements.flatMap(({ names, family, features }) =>
        names.map((name, n) => ({
          name: `${image}_${name}`,
          image,
          family: family.id,
          feature: features[n].id,
          isSize: features[n].isSize ?? false,
        })),
      ),
    ),
  )
  const names = new Set<string>()
  for (const { name } of columns) {
    if (names.has(name)) {
      throw new InputError(
        `The feature settings give "${name}" twice. List each image and each family's variant once.`,
      )
    }
    names.add(name)
  }
  return { images, columns, names: [...names] }
}

const plans = new WeakMap<FeatureSettings, Plan>()
/**
 * Cached by the settings' text, because each job of a batch has a separate copy of the same
 * settings.
 */
const plansByText = new Map<string, Plan>()
const maxPlansKept = 4

export function planOf(settings: FeatureSettings): Plan {
  const known = plans.get(settings)
  if (known) return known
  const text = JSON.stringify(settings)
  const plan = plansByText.get(text) ?? makePlan(settings)
  if (!plansByText.has(text) && plansByText.size === maxPlansKept) plansByText.clear()
  plansByText.set(text, plan)
  plans.set(settings, plan)
  return plan
}

export function featureNames(settings: FeatureSettings): readonly string[] {
  return planOf(settings).names
}

export function featureColumns(settings: FeatureSettings): readonly FeatureColumn[] {
  return planOf(settings).columns
}
