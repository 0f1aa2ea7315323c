import * as z from 'zod'
import { type Discretisation, spansBrain } from '../features/discretisation'
import { type FeatureSettings, featureSettings } from '../features/settings'
import { splitShape } from '../features/split-shape'
import { flagsOf, type NeedFlags } from '../regions/definition'
import { regionNeeds, regionSequences, regionSettings } from '../regions/settings'
import { choiceOf, entryOf } from '../table'
import { deltaSettings } from './deltas'
import { type Measurement, type MeasurementChoice, sequenceName } from './measurement'
import { measurements } from './measurements'

/** What is measured on a prepared exam. */
export const protocolSettings = z.strictObject({
  sequences: z
    .array(sequenceName)
    .max(20)
    .default([])
    .describe(
      'The sequences that every patient must have. If no sequence is listed, the study uses those that most patients have.',
    ),
  optionalSequences: z
    .array(sequenceName)
    .max(20)
    .default([])
    .describe(
      'Sequences that are used if at least 80% of patients have them. The other patients get missing values.',
    ),
  quantitative: z
    .array(sequenceName)
    .max(20)
    .optional()
    .describe(
      'The sequences whose values have units, which N4, standardisation and normalisation leave alone. By default, those named like ADC, blood volume and other maps.',
    ),
  regions: regionSettings,
  features: featureSettings.prefault({}).describe('What is extracted from each region.'),
  measurements: z
    .array(choiceOf(measurements) as unknown as z.ZodType<MeasurementChoice>)
    .max(20)
    .prefault([{ use: 'volume' }])
    .describe(
      'Where features are extracted: whole regions, slices, time points, perfusion maps or voxels.',
    ),
  shape: z
    .enum(['once', 'each-sequence'])
    .default('once')
    .describe(
      'A region has the same shape in every sequence. Choose whether to measure it once or for each sequence.',
    ),
  absentRegions: z
    .enum(['zero', 'missing'])
    .default('zero')
    .describe(
      'What to record if an exam lacks a region: a size of zero with a column for its presence, or only missing values.',
    ),
  deltas: deltaSettings
    .optional()
    .describe(
      'Replaces the features of a region by their changes over time and from normal tissue.',
    ),
})

export type Protocol = z.output<typeof protocolSettings>

/** One measurement of one sequence. Its columns are adjacent. */
export interface Part {
  readonly kind: Measurement
  readonly choice: MeasurementChoice
  /** Empty for a measurement that reads no scan, and for the shape that several sequences share. */
  readonly sequence: string
  /** Whether the sequence is a quantitative map, whose values nothing may rescale. */
  readonly keepsUnits: boolean
  readonly features: FeatureSettings
  /** The regions that get columns. */
  readonly reported: readonly string[]
  /** The reported regions, then the regions that are used only in comparisons. */
  readonly regions: readonly string[]
}

const defaultSeries = ['dsc']

export function allSequences({ sequences, optionalSequences }: Protocol): string[] {
  return [...new Set([...sequences, ...optionalSequences])]
}

/** The sequences that are read as dynamic series. */
export function seriesSequences(protocol: Protocol): string[] {
  return protocol.measurements
    .filter(({ use }) => entryOf(measurements, use).reads === 'series')
    .flatMap(({ sequences }) => sequences ?? defaultSeries)
}

/** Whether any scan's values are read. If not, a scan serves only to find landmarks. */
export function readsScans({ measurements: choices, regions }: Protocol): boolean {
  return (
    regionSequences(regions).length > 0 ||
    choices.some(({ use }) => entryOf(measurements, use).reads !== 'nothing')
  )
}

function sequencesOf(protocol: Protocol, choice: MeasurementChoice): string[] {
  const { reads } = entryOf(measurements, choice.use)
  if (reads === 'nothing') return ['']
  const used = allSequences(protocol)
  const dynamic = seriesSequences(protocol)
  const suited = reads === 'series' ? defaultSeries : used.filter((name) => !dynamic.includes(name))
  return (choice.sequences ?? suited).filter((name) => used.includes(name))
}

function sharesShape(protocol: Protocol, choice: MeasurementChoice): boolean {
  const readsSeveral = (own: MeasurementChoice): boolean =>
    entryOf(measurements, own.use).measuresShape === true && sequencesOf(protocol, own).length > 1
  // If two measurements differ only by their sequences, their shared shape columns would get the
  // same names.
  const namedAlike = protocol.measurements.some(
    (other) =>
      other !== choice &&
      readsSeveral(other) &&
      other.name === choice.name &&
      other.columns === choice.columns,
  )
  return protocol.shape === 'once' && readsSeveral(choice) && !namedAlike
}

export function withoutZScores(features: FeatureSettings): FeatureSettings {
  return { ...features, images: features.images.map((image) => ({ ...image, zScore: false })) }
}

export function partsOf(protocol: Protocol): Part[] {
  const extracted = protocol.regions.filter(({ extract }) => extract).map(({ name }) => name)
  return protocol.measurements.flatMap((choice) => {
    const kind = entryOf(measurements, choice.use)
    const reported = choice.regions ?? extracted
    const compared = choice.comparisons.flatMap((pair) => [pair.of, pair.with])
    const regions = [...new Set([...reported, ...compared])]
    const partOf = (sequence: string, asked: FeatureSettings): Part => {
      const keepsUnits = protocol.quantitative?.includes(sequence) ?? false
      const features = keepsUnits ? { ...withoutZScores(asked), normalise: undefined } : asked
      return { kind, choice, sequence, keepsUnits, features, reported, regions }
    }
    const features = choice.features ?? protocol.features
    const { shape, values } = sharesShape(protocol, choice)
      ? splitShape(features)
      : { shape: null, values: features }
    return [
      ...(values ? sequencesOf(protocol, choice).map((name) => partOf(name, values)) : []),
      ...(shape ? [partOf('', shape)] : []),
    ]
  })
}

function needsBrain({ normalise, discretise, images, families }: FeatureSettings): boolean {
  const rules = images.flatMap((image) => [
    image.discretise ?? discretise,
    ...(image.families ?? families).map(
      (family) => family.discretise as Discretisation | undefined,
    ),
  ])
  return (
    normalise?.over === 'brain' || images.some(({ zScore }) => zScore) || rules.some(spansBrain)
  )
}

/** The sequences and landmarks that preprocessing must provide. */
export function protocolNeeds(
  protocol: Protocol,
): NeedFlags & { sequences: readonly string[]; optional: readonly string[] } {
  const needs = partsOf(protocol).flatMap(({ kind, choice, features }) => [
    ...(kind.needs?.(choice) ?? []),
    ...(needsBrain(features) ? (['brain'] as const) : []),
  ])
  return {
    sequences: protocol.sequences,
    optional: protocol.optionalSequences,
    ...regionNeeds(protocol.regions),
    ...flagsOf(needs),
  }
}

/** Returns the first error in the references between a protocol's sections, or null. */
export function protocolFault(protocol: Protocol): string | null {
  const { regions, deltas } = protocol
  const extracted = regions.filter(({ extract }) => extract).map(({ name }) => name)
  const named = [
    ...protocol.measurements.flatMap((choice) => [
      ...(choice.regions ?? []),
      ...choice.comparisons.flatMap((pair) => [pair.of, pair.with]),
    ]),
    ...(deltas ? [deltas.of, deltas.normal ?? deltas.of] : []),
  ]
  const unknown = named.find((name) => !extracted.includes(name))
  if (unknown) return `"${unknown}" is not among the extracted regions: ${extracted.join(', ')}`
  const unknownSource = protocol.measurements
    .flatMap((choice) => entryOf(measurements, choice.use).sources?.(choice) ?? [])
    .find((source) => !regions.some(({ name }) => name === source))
  if (unknownSource)
    return `A measurement refers to "${unknownSource}", which is not among the regions`
  const unlisted = regionSequences(regions).find((name) => !protocol.sequences.includes(name))
  if (unlisted) return `A region reads ${unlisted}, so that must be listed in sequences`
  const byRow = protocol.measurements.filter(
    (choice) => entryOf(measurements, choice.use).merge(choice) === null,
  )
  if (new Set(byRow.map(({ use }) => use)).size > 1) {
    return 'The rows of a study can be time points or voxels, but not both'
  }
  if (new Set(byRow.map(({ count, every }) => count ?? every)).size > 1) {
    return 'The measurements must give the same number of time points or voxels'
  }
  if (deltas?.over === 'frames' && !byRow.some(({ use }) => use === 'frames')) {
    return 'Deltas over frames need a frames measurement'
  }
  if (deltas?.over === 'exams' && byRow.length > 0) {
    return 'Deltas over exams need one row for each exam, so no frames or voxels measurement'
  }
  return null
}
