// Burt and Adelson's pyramid of one slice. Each step is computed only over the rectangle that the
// next step reads, in arrays that have the whole level's size and serve every slice.
import { foldIndex } from '../../image/boundary'
import type { Voxels } from '../../image/volume'
import type { Span } from '../wanted'

const binomial = [1, 4, 6, 4, 1].map((weight) => weight / 16)
const tapCount = binomial.length

/** A change of resolution along one axis. Each output is a weighted sum of five inputs, or of fewer. */
interface Taps {
  readonly indices: Int32Array
  readonly weights: Float64Array
}

type Rectangle = readonly [columns: Span, rows: Span]

/**
 * The binomial blur of a fine axis, reflected about its edge pixels, which keeps even pixels even.
 * Reducing keeps the even outputs. Expanding reads the even inputs, doubled, and takes the odd as zero.
 */
function tapsOf(fineLength: number, step: 'reduce' | 'expand'): Taps {
  const length = step === 'reduce' ? Math.ceil(fineLength / 2) : fineLength
  const indices = new Int32Array(tapCount * length)
  const weights = new Float64Array(tapCount * length)
  if (fineLength === 1) return { indices, weights: weights.fill(1, 0, 1) }
  for (let n = 0; n < length; n++) {
    let tap = tapCount * n
    for (let k = 0; k < tapCount; k++) {
      const fine = foldIndex((step === 'reduce' ? 2 * n : n) + 2 - k, fineLength, 'reflect')
      if (step === 'expand' && fine % 2 === 1) continue
      indices.fill(step === 'reduce' ? fine : fine / 2, tap, tapCount * (n + 1))
      weights[tap++] = (step === 'reduce' ? 1 : 2) * binomial[k]
    }
  }
  return { indices, weights }
}

function spanRead({ indices }: Taps, [first, end]: Span): Span {
  let [low, high] = [indices[tapCount * first], 0]
  for (let tap = tapCount * first; tap < tapCount * end; tap++) {
    low = Math.min(low, indices[tap])
    high = Math.max(high, indices[tap])
  }
  return [low, high + 1]
}

/** Writes some outputs of some lines. Each array has a stride along a line, and one across the lines. */
function applyTaps(
  { indices, weights }: Taps,
  outputs: Span,
  lines: Span,
  source: Float64Array,
  along: number,
  across: number,
  target: Float64Array,
  toAlong: number,
  toAcross: number,
): void {
  const [first, end] = [lines[0] * across, lines[1] * across]
  for (let n = outputs[0]; n < outputs[1]; n++) {
    const tap = tapCount * n
    const a = indices[tap] * along
    const b = indices[tap + 1] * along
    const c = indices[tap + 2] * along
    const d = indices[tap + 3] * along
    const e = indices[tap + 4] * along
    const ofA = weights[tap]
    const ofB = weights[tap + 1]
    const ofC = weights[tap + 2]
    const ofD = weights[tap + 3]
    const ofE = weights[tap + 4]
    let to = n * toAlong + lines[0] * toAcross
    for (let at = first; at < end; at += across, to += toAcross) {
      const sum = ofA * source[at + a] + ofB * source[at + b] + ofC * source[at + c]
      target[to] = ofD === 0 ? sum : sum + ofD * source[at + d] + ofE * source[at + e]
    }
  }
}

/** Takes slices from one level's size to the next one's, or back. */
class Step {
  private readonly alongX: Taps
  private readonly alongY: Taps
  private readonly halfway: Float64Array
  private readonly fromWidth: number
  private readonly toWidth: number

  constructor(fineWidth: number, fineHeight: number, step: 'reduce' | 'expand') {
    this.alongX = tapsOf(fineWidth, step)
    this.alongY = tapsOf(fineHeight, step)
    this.fromWidth = step === 'reduce' ? fineWidth : Math.ceil(fineWidth / 2)
    this.toWidth = this.alongX.indices.length / tapCount
    this.halfway = new Float64Array((this.fromWidth * this.alongY.indices.length) / tapCount)
  }

  reads([columns, rows]: Rectangle): Rectangle {
    return [spanRead(this.alongX, columns), spanRead(this.alongY, rows)]
  }

  write(source: Float64Array, target: Float64Array, [columns, rows]: Rectangle): void {
    const { alongX, alongY, halfway, fromWidth, toWidth } = this
    applyTaps(alongY, rows, spanRead(alongX, columns), source, fromWidth, 1, halfway, fromWidth, 1)
    applyTaps(alongX, columns, rows, halfway, 1, fromWidth, target, 1, toWidth)
  }
}

interface Level {
  readonly width: number
  readonly gaussian: Float64Array
  readonly band: Float64Array
  /** To and from the next level. */
  readonly reduce: Step
  readonly expand: Step
}

function subtractFrom({ width, gaussian, band }: Level, [columns, rows]: Rectangle): void {
  for (let row = rows[0] * width; row < rows[1] * width; row += width)
    for (let at = row + columns[0]; at < row + columns[1]; at++) band[at] = gaussian[at] - band[at]
}

const around = (a: Span, b: Span): Span => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]

export class SlicePyramid {
  private readonly levels: Level[] = []

  constructor(width: number, height: number, bandCount: number) {
    for (let n = 0; n <= bandCount; n++) {
      const [across, down] = [width, height].map((length) => Math.ceil(length / 2 ** n))
      this.levels.push({
        width: across,
        gaussian: new Float64Array(across * down),
        band: new Float64Array(across * down),
        reduce: new Step(across, down, 'reduce'),
        expand: new Step(across, down, 'expand'),
      })
    }
  }

  /**
   * Yields each Laplacian band: a level of the Gaussian pyramid minus the next level, upsampled to
   * full size. A band is valid only inside the rectangle, and only until the next band.
   */
  *bands(slice: Voxels, wanted: Rectangle): Generator<Float64Array> {
    const { levels } = this
    const last = levels.length - 1
    const ofBands = [wanted]
    for (let n = 0; n < last; n++) ofBands.push(levels[n].expand.reads(ofBands[n]))
    const ofGaussians = [...ofBands]
    for (let n = last - 1; n >= 0; n--) {
      const [columns, rows] = levels[n].reduce.reads(ofGaussians[n + 1])
      ofGaussians[n] = [around(columns, ofBands[n][0]), around(rows, ofBands[n][1])]
    }
    const [first, end] = ofGaussians[0][1].map((row) => row * levels[0].width)
    levels[0].gaussian.set(slice.subarray(first, end), first)
    for (let n = 0; n < last; n++) {
      const [level, next] = [levels[n], levels[n + 1]]
      level.reduce.write(level.gaussian, next.gaussian, ofGaussians[n + 1])
      level.expand.write(next.gaussian, level.band, ofBands[n])
      subtractFrom(level, ofBands[n])
      for (let finer = n - 1; finer >= 0; finer--)
        levels[finer].expand.write(levels[finer + 1].band, levels[finer].band, ofBands[finer])
      yield levels[0].band
    }
  }
}
