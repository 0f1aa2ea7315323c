import { Distribution } from '../features/intensity/distribution'
import { stretchesOf } from '../image/stretches'
import type { Mask, Volume, Voxels } from '../image/volume'
import { InputError } from '../input-error'
import { mean, variance } from '../statistics/descriptive'
import { valuesWithin } from './levels'

const landmarkQuantiles = [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99]

/**
 * The values inside the brain. Exact zeros are skipped, because they are outside the scan's field
 * of view.
 */
function tissueValues(image: Volume, brain: Mask): Float64Array {
  const within = valuesWithin(image, brain)
  let count = 0
  for (let at = 0; at < within.length; at++) if (within[at] !== 0) within[count++] = within[at]
  const values = within.subarray(0, count)
  if (!values.some((value) => value !== values[0])) {
    throw new InputError(
      'The scan is blank or uniform within the brain, so it cannot be standardised. Check the scan and its brain mask.',
    )
  }
  return values
}

/** Applies a function to every voxel. The result for the zero background is computed only once. */
function mapVoxels(
  { grid, voxels: source }: Volume,
  map: (value: number) => number,
  voxels: Float32Array = new Float32Array(source.length),
): Volume<Float32Array> {
  const blank = map(0)
  const table = tableOf(source, map)
  const stretches = stretchesOf(source)
  for (let n = 0; n < stretches.length; n += 2) {
    voxels.fill(blank, n > 0 ? stretches[n - 1] : 0, stretches[n])
    if (table) lookUpStretch(source, voxels, stretches[n], stretches[n + 1], table)
    else mapStretch(source, voxels, stretches[n], stretches[n + 1], map)
  }
  voxels.fill(blank, stretches.at(-1) ?? 0)
  return { grid, voxels }
}

/** A large scan of 16-bit integers has far fewer values than voxels. The table is by a value's low 16 bits. */
function tableOf(source: Voxels, map: (value: number) => number): Float32Array | null {
  if (source.BYTES_PER_ELEMENT !== 2 || source.length < 2 ** 18) return null
  const table = new Float32Array(2 ** 16)
  const lowest = source instanceof Int16Array ? -(2 ** 15) : 0
  for (let value = lowest; value < lowest + 2 ** 16; value++) table[value & 0xffff] = map(value)
  return table
}

function lookUpStretch(
  source: Voxels,
  target: Float32Array,
  start: number,
  end: number,
  table: Float32Array,
): void {
  for (let at = start; at < end; at++) target[at] = table[source[at] & 0xffff]
}

function mapStretch(
  source: Voxels,
  target: Float32Array,
  start: number,
  end: number,
  map: (value: number) => number,
): void {
  for (let at = start; at < end; at++) target[at] = map(source[at])
}

/** Every voxel in units of the brain's sample standard deviation, from the brain's mean. `target` may be the image's own voxels. */
export function zScore(image: Volume, brain: Mask, target?: Float32Array): Volume<Float32Array> {
  const values = tissueValues(image, brain)
  const centre = mean(values)
  const spread = Math.sqrt(variance(values))
  return mapVoxels(image, (value) => (value - centre) / spread, target)
}

/** The 1st percentile, the deciles and the 99th percentile of the brain. */
export function nyulLandmarks(image: Volume, brain: Mask): number[] {
  const tissue = new Distribution(tissueValues(image, brain))
  const landmarks = landmarkQuantiles.map((share) => tissue.quantile(share))
  if (landmarks[0] === landmarks.at(-1)) {
    throw new InputError('Nearly all of the brain has one value, so it cannot be standardised.')
  }
  return landmarks
}

/** Maps landmarks on to landmarks, linearly between them and beyond the two ends. `target` may be the image's own voxels. */
export function mapLandmarks(
  image: Volume,
  from: readonly number[],
  to: readonly number[],
  target?: Float32Array,
): Volume<Float32Array> {
  // Equal landmarks, as a scan with few grey levels has, go to the mean of their targets.
  const knots = Float64Array.from(new Set(from))
  const targets = knots.map((knot) => mean(to.filter((_, n) => from[n] === knot)))
  const slopes = knots.slice(1).map((knot, n) => (targets[n + 1] - targets[n]) / (knot - knots[n]))
  return mapVoxels(
    image,
    (value) => {
      let n = 0
      while (n < slopes.length - 1 && value > knots[n + 1]) n++
      return targets[n] + slopes[n] * (value - knots[n])
    },
    target,
  )
}
