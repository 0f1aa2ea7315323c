import type { SegmentationSummary } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import type { MaskFile } from '../../contract/jobs/masks'
import { type CohortLabel, isUnnamed, type LabelNaming, labelSchemes } from '../../rules/labels'
import type { MaskComparison } from '../../contract/mask-comparison'
import { summariseAgreement } from '../../rules/mask-agreement'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { sharedLabels } from './shared-labels'

export interface LabelledMask extends MaskFile {
  readonly labels: SegmentationSummary['labels']
}

/** Two masks of one exam. Loading them may take work, and may fail. */
export interface MaskPair {
  readonly subject: string
  readonly load: () => Promise<readonly LabelledMask[]>
}

/** Reads a user's mask, and passes on any notes about its placement. */
export async function locateMask(
  context: Context,
  request: JobInput<'masks.locate'>,
): Promise<LabelledMask & JobOutput<'masks.locate'>> {
  const found = await context.run('masks.locate', request)
  for (const note of found.notes) context.note(note)
  return { ...found, path: request.path }
}

export interface ComparisonSettings {
  readonly labels?: LabelNaming
  readonly format?: 'csv' | 'json'
  readonly outPath?: string
}

interface Region {
  readonly name: string
  readonly values: readonly number[]
}

/**
 * The regions to compare: the whole tumour, BraTS's core and enhancing tumour if the labels have
 * those names, and each label.
 */
function regionsOf(list: readonly CohortLabel[]): Region[] {
  const whole = { name: 'whole', values: list.map(({ value }) => value) }
  const named = (...names: readonly string[]): number[] =>
    list.flatMap(({ name, value }) => (names.includes(name.toLowerCase()) ? value : []))
  const { core } = labelSchemes.brats.unions
  const usual =
    named(...core).length > 0
      ? [
          { name: 'core', values: named(...core) },
          { name: 'enhancing', values: named('enhancing') },
        ]
      : []
  const names = new Map(list.map(({ name }) => [name.toLowerCase(), name]))
  if (usual.length > 0) names.delete('enhancing')
  const taken = [whole, ...usual].map(({ name }) => name)
  const each = [...names].map(([plain, name]) => ({
    name: taken.includes(plain) ? `label ${name}` : name,
    values: named(plain),
  }))
  return [whole, ...usual, ...(list.length > 1 ? each : [])]
}

/** Whether either reader drew only a binary outline. Only the whole tumour can then be compared. */
function hasBinaryOutline(pairs: readonly (readonly LabelledMask[])[]): boolean {
  return [0, 1].some((side) => {
    const labels = pairs.flatMap((pair) => pair[side].labels)
    const isPlain = (label: CohortLabel): boolean =>
      [1, 255].includes(label.value) && (isUnnamed(label) || label.name === 'tumour')
    return labels.length > 0 && labels.every(isPlain)
  })
}

const columns = ['dice', 'hausdorff95_mm', 'first_ml', 'second_ml', 'volume_difference_ml']

/** Compares each pair region by region. An unreadable pair does not stop the others. */
export async function comparePairs(
  context: Context,
  pairs: readonly MaskPair[],
  { labels: naming, format, outPath }: ComparisonSettings,
): Promise<MaskComparison> {
  const load = async (pair: MaskPair): Promise<LabelledMask[]> =>
    (await pair.load()).map((mask) => ({
      ...mask,
      labels: mask.labels.filter(({ voxelCount }) => voxelCount > 0),
    }))
  const read = await eachCase(context, 'Reading masks', pairs, ({ subject }) => subject, load)
  const loaded = read.flatMap(({ case: { subject }, value }) =>
    value ? { subject, masks: value } : [],
  )
  if (loaded.length === 0) throw new InputError('No pair of masks could be read.')
  const paths = loaded.flatMap(({ masks }) => masks.map(({ path }) => path))
  if (outPath) await context.run('features.checkOutput', { path: outPath, inputPaths: paths })

  const wholeOnly = !naming && hasBinaryOutline(loaded.map(({ masks }) => masks))
  const all = loaded.flatMap(({ masks }) => masks.map(({ labels }) => labels))
  const shared = sharedLabels(context, all, wholeOnly ? {} : naming)
  const everyRegion = regionsOf(shared.list)
  const compared = await eachCase(
    context,
    'Comparing',
    [...loaded.entries()],
    ([, { subject }]) => subject,
    async ([n, { subject, masks }]) => {
      const sides = shared.masks.slice(2 * n, 2 * n + 2)
      const hasParts = !wholeOnly && !shared.isWholeOnly.slice(2 * n, 2 * n + 2).includes(true)
      const regions = hasParts ? everyRegion : everyRegion.slice(0, 1)
      const found = await context.run('masks.compare', {
        masks,
        regions: regions.map(({ values }) =>
          sides.map((own) => own.filter(({ listed }) => values.includes(listed))),
        ),
      })
      return found.map((own, place) => ({ subject, region: regions[place].name, ...own }))
    },
  )
  const rows = compared.flatMap(({ value }) => value ?? [])
  const text = await context.run('features.write', {
    header: ['patient', 'region'],
    names: columns,
    rows: rows.map(({ subject, region, dice, hausdorff95Mm, firstMl, secondMl }) => ({
      cells: [subject, region],
      values: Float64Array.from(
        [dice, hausdorff95Mm ?? NaN, firstMl, secondMl, secondMl - firstMl],
        (value) => Number(value.toFixed(6)),
      ),
    })),
    format: format ?? (/\.json$/i.test(outPath ?? '') ? 'json' : 'csv'),
    flat: false,
    path: outPath,
  })
  return { rows, summary: summariseAgreement(rows), text }
}
