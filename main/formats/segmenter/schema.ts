import * as z from 'zod'
import { layerSizes, weightOffsets } from '../../engine/segmenter/network'
import { type Ensemble, regionsOf, segmenterLimits } from '../../engine/segmenter/segmenter'

const name = z.string().min(1).max(200)
const count = z.int().min(0)
const dice = z.number().min(0).max(1)

function distinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length
}

/** Little-endian int16, in base64. */
const weights = z.codec(
  z.base64().max(200_000),
  z.custom<Int16Array>((value) => value instanceof Int16Array),
  {
    decode: (text) => {
      const bytes = Buffer.from(text, 'base64')
      return Int16Array.from({ length: bytes.length >> 1 }, (_, n) => bytes.readInt16LE(2 * n))
    },
    encode: (values) => {
      const bytes = Buffer.alloc(values.byteLength)
      values.forEach((value, n) => bytes.writeInt16LE(value, 2 * n))
      return bytes.toString('base64')
    },
  },
)

const ensemble = z.strictObject({
  inputs: z.array(name).min(1).max(1000).readonly(),
  means: z.array(z.number().min(-100).max(100)).readonly(),
  scales: z.array(z.number().min(0).max(100)).readonly(),
  networks: z.array(weights).min(1).max(16).readonly(),
})

function fits({ inputs, means, scales, networks }: Ensemble, classCount: number): boolean {
  const weightCount = weightOffsets(layerSizes(inputs.length, classCount)).at(-1)
  return (
    [means, scales].every(({ length }) => length === inputs.length) &&
    networks.every(({ length }) => length === weightCount)
  )
}

export const segmenterFile = z
  .strictObject({
    name,
    notice: z.string().max(50_000),
    sequences: z.array(name).min(1).max(segmenterLimits.sequences).refine(distinct).readonly(),
    labels: z
      .array(z.strictObject({ value: z.int().min(1).max(255), name }))
      .min(1)
      .max(segmenterLimits.labels)
      .refine((labels) => distinct(labels.flatMap((label) => [label.value, label.name])))
      .readonly(),
    training: z.strictObject({
      examCount: count,
      patientCount: count,
      seed: z.number(),
      base: name.nullable(),
      fingerprints: z.array(count).readonly(),
    }),
    validation: z
      .array(
        z.strictObject({
          region: name,
          meanDice: dice,
          medianDice: dice,
          worstDice: dice,
          examCount: count,
        }),
      )
      .readonly()
      .nullable(),
    leastVolumesMm3: z.array(z.number().min(0)).readonly(),
    stages: z.strictObject({
      locate: ensemble,
      outline: ensemble,

      refine: ensemble,
    }),
    corrector: ensemble.nullable(),
  })
  .refine(
    ({ labels, stages, corrector, leastVolumesMm3 }) =>
      Object.values(stages).every((stage) => fits(stage, labels.length + 1)) &&
      (corrector === null || fits(corrector, 2)) &&
      leastVolumesMm3.length === regionsOf(labels).length,
    'its networks do not fit its features and labels',
  )
