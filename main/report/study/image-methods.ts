import { countedNoteText } from '../../rules/exam-notes'
import { groupBy } from '../../rules/group-by'
import { correctsBias, type PreprocessingSettings, usesNyul } from '../../contract/preprocessing'
import type { RunFacts } from '../../contract/report'
import type { Recipe } from '../../contract/study'
import { familiesByImage } from '../../engine/features/plan'
import type { FeatureSettings } from '../../engine/features/settings'
import { placeTitle } from '../../engine/naming/places'
import { regionKinds } from '../../engine/regions/table'
import { measurements } from '../../engine/study/measurements'
import { allSequences, type Part, partsOf } from '../../engine/study/protocol'
import { entryOf } from '../../engine/table'
import { maskCountsText } from '../../rules/masks'
import type { Block } from '../document'
import { type Table, tableIfAny } from '../figures/tables/table'
import { counted, listed } from '../figures/text'
import { choiceText, parametersText } from './settings-text'

const deltaLists = [
  'T',
  'T − T0',
  'D = T − N',
  'R = T / N',
  'D − D0',
  'D / D0',
  'R / R0',
  'the change of T in percent',
]

function preprocessingText(settings: PreprocessingSettings): string {
  const { registration, biasCorrection, skullStripping, standardisation, reference } = settings
  const { mode, transform, interpolator, betweenExams } = registration
  const asked = [
    mode === 'never'
      ? 'placing scans by their headers alone'
      : `registration by mutual information to ${reference ?? 'the reference sequence'} (${transform} transform, one ${interpolator} resampling)${mode === 'auto' ? ' of any scan that was not aligned already' : ''}`,
    betweenExams !== 'none' && `${betweenExams} registration of later exams to the first`,
    biasCorrection.mode !== 'never' &&
      `N4 bias field correction (${parametersText(biasCorrection, 'mode')})${biasCorrection.mode === 'auto' ? ' of any scan that still had its skull' : ''}`,
    skullStripping.mode === 'auto' && `stripping of any skull (method: ${skullStripping.method})`,
    standardisation === 'zscore' && 'z-scoring within the brain',
    standardisation === 'nyul' && "Nyul's intensity standardisation",
  ].filter((step) => typeof step === 'string')
  const scale = usesNyul(settings)
    ? " Nyul's scale was learned from all patients' scans, without their outcomes, before validation, and is frozen into the model file."
    : ''
  const exceptions = (settings.bySequence ?? []).map(
    (own) => ` For ${own.sequence} it asked instead for: ${parametersText(own, 'sequence')}.`,
  )
  return `The study asked for ${listed(asked)}.${correctsBias(settings) ? '' : ' It did not correct the bias field.'}${exceptions.join('')}${scale}`
}

function extractionText({ convention, normalise, resample, resegment }: FeatureSettings): string {
  return [
    `Features follow ${convention === 'ibsi' ? 'the definitions of the Image Biomarker Standardisation Initiative (IBSI), where it has one' : "PyRadiomics' conventions"}.`,
    normalise && `Intensities were first turned into z-scores (${parametersText(normalise)}).`,
    resample
      ? `Images and masks were resampled (${parametersText(resample)}).`
      : 'There was no further resampling.',
    resegment && `Voxels were left out by their value (${parametersText(resegment)}).`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** The measurements as the study asked for them, before shape and quantitative maps are set apart. */
const askedParts = (recipe: Recipe): Part[] =>
  partsOf({ ...recipe, shape: 'each-sequence', quantitative: [] })

function exceptionsText(recipe: Recipe): string[] {
  const { quantitative = [], absentRegions } = recipe
  const sharesShape = partsOf(recipe).some(({ kind, sequence }) => kind.measuresShape && !sequence)
  return [
    sharesShape && 'Shape was measured once for each region, not once in each sequence.',
    quantitative.length > 0 &&
      `Quantitative maps (${listed(quantitative)}) were not turned into z-scores or rescaled.`,
    absentRegions === 'zero' &&
      'Where an exam lacked a region, its sizes were 0, and an indicator of its presence joined the features.',
  ].filter((sentence) => sentence !== false)
}

function measurementBlocks(recipe: Recipe): Block[] {
  const parts = askedParts(recipe)
  const used = recipe.measurements.filter((choice) => parts.some((part) => part.choice === choice))
  const list = used.map((choice) => {
    const own = parts.filter((part) => part.choice === choice)
    const [{ kind, features, reported }] = own
    const parameters = parametersText(
      choice,
      'name',
      'sequences',
      'regions',
      'features',
      'columns',
      'rename',
      'comparisons',
    )
    const compared = [...groupBy(choice.comparisons, ({ by }) => by)].map(
      ([by, pairs]) =>
        `the ${by.replace('-', ' ')} of ${listed(pairs.map((pair) => `${pair.of} against ${pair.with}`))}`,
    )
    return [
      `${choice.name ? `${choice.name}: ` : ''}${entryOf(measurements, choice.use).doc}`,
      `This gave ${counted(kind.quantities(choice, features).length, 'value')} for ${reported.length > 1 ? `each of ${reported.length} regions` : `the region "${reported[0]}"`}${kind.reads === 'nothing' ? '' : `, in ${listed(own.map(({ sequence }) => placeTitle(sequence)))}`}.`,
      parameters && `Settings: ${parameters}.`,
      compared.length > 0 && `It also took ${listed(compared)}.`,
      kind.reads !== 'nothing' && kind.id !== 'voxels' && extractionText(features),
    ]
      .filter(Boolean)
      .join(' ')
  })
  const { deltas } = recipe
  const changes =
    deltas &&
    `With T the features of "${deltas.of}"${deltas.normal ? `, N those of "${deltas.normal}"` : ''} and 0 ${deltas.over === 'frames' ? 'the baseline before the bolus' : "the patient's first exam"}, the features were replaced by ${listed(deltas.lists.map((n) => `list ${n} (${deltaLists[n - 1]})`))}. Division by zero gave a missing value.`
  const exceptions = exceptionsText(recipe).join(' ')
  return [{ list }, ...(exceptions ? [exceptions] : []), ...(changes ? [changes] : [])]
}

/** Each image that was measured, with its default grey levels and what was computed on it. */
function imageRows(features: FeatureSettings, readsVoxels: boolean): (string | null)[][] {
  const imageText = ({ filter, zScore }: Partial<FeatureSettings['images'][number]>): string =>
    (filter ? choiceText(filter) : 'unfiltered') + (zScore ? ', z-scored over the brain' : '')
  if (readsVoxels)
    return features.images.map((image) => [imageText(image), null, "none: each voxel's own value"])
  return familiesByImage(features)
    .filter(({ choices }) => choices.length > 0)
    .map(({ image, choices }) => [
      imageText(image),
      parametersText(image.discretise ?? features.discretise),
      choices.map(choiceText).join('\n'),
    ])
}

function imageTables({ recipe }: RunFacts): Table[] {
  const parts = askedParts(recipe).filter(({ kind }) => kind.reads !== 'nothing')
  const byChoice = new Map(parts.map(({ choice, features }) => [choice, features]))
  return [
    ...tableIfAny({
      id: 'regions',
      title: 'Regions',
      caption: 'Each is derived from the exam’s segmentation.',
      section: 'images',
      columns: [
        ['Region', 'text'],
        ['What it is', 'text'],
        ['Settings', 'text'],
      ],
      rows: recipe.regions.map((region) => [
        region.name,
        entryOf(regionKinds, region.use).doc,
        parametersText(region, 'name', 'extract') || null,
      ]),
    }),
    ...tableIfAny({
      id: 'feature-settings',
      title: 'Images and feature families',
      caption:
        'With every parameter, defaults included. A family that lists no features gave all of its own, and one that sets grey levels overrides the default.',
      section: 'features',
      columns: [
        ['Measurement', 'text'],
        ['Image', 'text'],
        ['Default grey levels', 'text'],
        ['Families', 'text'],
      ],
      rows: [...byChoice].flatMap(([{ name, use }, features]) =>
        imageRows(features, use === 'voxels').map((cells) => [
          byChoice.size > 1 ? (name ?? use) : null,
          ...cells,
        ]),
      ),
    }),
  ]
}

function examsText({ exams, deltas }: Recipe): string {
  if (exams === 'each') return 'Every exam was'
  return deltas?.over === 'exams'
    ? "Each patient's first two exams were"
    : "Each patient's first exam was"
}

/** A note is written with the ids of its sequences. */
const withSequenceTitles = (note: string, sequences: readonly string[]): string =>
  note.replace(/[\w-]+/g, (word) => (sequences.includes(word) ? placeTitle(word) : word))

export function imageMethods(run: RunFacts): Block[] {
  const { recipe, account, replicates } = run
  const sequences = allSequences(recipe)
  const { readers, marginsMm } = replicates
  const masks = run.masks && maskCountsText(run.masks)
  const repeated = [
    ...(readers ? ["on any other readers' segmentations"] : []),
    ...(marginsMm.length > 0 ? [`with margins of ${listed(marginsMm.map(String))} mm`] : []),
  ]
  return [
    { subheading: 'Images and preprocessing' },
    `${examsText(recipe)} measured${sequences.length > 0 ? `, in ${listed(sequences.map(placeTitle))}` : ' on the scan that its mask was drawn on'}. ${preprocessingText(recipe.preprocessing)}${account.notes.length > 0 ? ' What was done:' : ''}`,
    ...(account.notes.length > 0
      ? [
          {
            list: account.notes
              .toSorted((a, b) => Number(b.exams > 1) - Number(a.exams > 1))
              .slice(0, 40)
              .map((note) => withSequenceTitles(countedNoteText(note, account.exams), sequences)),
          },
        ]
      : []),
    { subheading: 'Regions and features' },
    ...(masks ? [masks] : []),
    ...measurementBlocks(recipe),
    ...(repeated.length > 0 ? [`Features were measured again ${listed(repeated)}.`] : []),
    ...imageTables(run).map((table) => ({ table })),
  ]
}
