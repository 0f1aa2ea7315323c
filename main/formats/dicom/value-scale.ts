import { FileError } from '../image/file-error'
import type { Dataset } from './dataset'
import type { Frame } from './frames'

/** A voxel's value is its stored number times the slope, plus the intercept. */
export interface ValueScale {
  readonly slope: number
  readonly intercept: number
}

function notLinear(path: string): FileError {
  return new FileError(
    path,
    'its values are given by a look-up table or by several ranges, not by one slope. Export it with a rescale slope.',
  )
}

/** Philips' quantitative maps, among others, state their scale only here (PS3.3 C.7.6.16.2.11). */
function realWorldScale(path: string, file: Dataset, frame: Frame): ValueScale | undefined {
  const mappings = file.items('RealWorldValueMappingSequence')
  const mapping = mappings.at(0) ?? frame('RealWorldValueMappingSequence')
  const firstValue = (item: Dataset): number | undefined =>
    item.binary('RealWorldValueFirstValueMapped', 'uint16')
  const slope = mapping.binary('RealWorldValueSlope', 'double')
  // Several mappings of one range give the same values in different units, so use the first.
  const ranges = new Set(mappings.map(firstValue))
  if (ranges.size > 1 || (!slope && mapping.element('RealWorldValueLUTData'))) throw notLinear(path)
  return slope
    ? { slope, intercept: mapping.binary('RealWorldValueIntercept', 'double') ?? 0 }
    : undefined
}

function statedScale(path: string, file: Dataset, frame: Frame): ValueScale {
  const transform = frame('PixelValueTransformationSequence')
  const slope = transform.number('RescaleSlope') || 1
  const intercept = transform.number('RescaleIntercept') ?? 0
  if (slope !== 1 || intercept !== 0) return { slope, intercept }
  if (file.item('ModalityLUTSequence')) throw notLinear(path)
  return realWorldScale(path, file, frame) ?? { slope, intercept }
}

/**
 * Philips' rescaled values are for display, and their scale differs between scans. Its
 * floating-point values are the rescaled values divided by RescaleSlope x ScaleSlope (Chenevert et
 * al., 2014).
 */
export function scaleOf(path: string, file: Dataset, frame: Frame): ValueScale {
  const { slope, intercept } = statedScale(path, file, frame)
  const scaleSlope =
    /^philips/i.test(file.text('PhilipsCreator') || file.text('Manufacturer')) &&
    frame('PhilipsFrameSequence').binary('PhilipsScaleSlope', 'float')
  if (!scaleSlope) return { slope, intercept }
  return { slope: 1 / scaleSlope, intercept: intercept / (slope * scaleSlope) }
}
