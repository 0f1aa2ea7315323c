import type { TechnicalTags } from '../../contract/images'
import type { Dataset } from './dataset'
import { framesOf } from './frames'
import { echoTimeMs } from './slices'
import type { Keyword } from './tags'

/** Attributes that the scanner sets. These lists must contain no typed text, date or UID. */
const texts: Keyword[] = [
  'Modality',
  'Manufacturer',
  'ManufacturerModelName',
  'ScanningSequence',
  'MRAcquisitionType',
  'LossyImageCompression',
]
const numbers: Keyword[] = ['MagneticFieldStrength', 'NumberOfAverages', 'PixelBandwidth']
const timings: Keyword[] = ['RepetitionTime', 'FlipAngle', 'EchoTrainLength']

/** The only attributes that are ever stored. */
export function technicalTags(file: Dataset): TechnicalTags {
  const [frame] = framesOf(file)
  const timing = frame('MRTimingAndRelatedParametersSequence')
  const all = {
    ...Object.fromEntries(texts.map((keyword) => [keyword, file.text(keyword)])),
    ...Object.fromEntries(numbers.map((keyword) => [keyword, file.number(keyword)])),
    ...Object.fromEntries(timings.map((keyword) => [keyword, timing.number(keyword)])),
    EchoTime: echoTimeMs(file, frame),
    InversionTime:
      frame('MRModifierSequence').binary('InversionTimes', 'double') ??
      file.number('InversionTime'),
    SliceThickness: frame('PixelMeasuresSequence').number('SliceThickness'),
  }
  return Object.fromEntries(
    Object.entries(all).flatMap(([key, value]) => (value ? [[key, value]] : [])),
  )
}
