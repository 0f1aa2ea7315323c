import { data } from 'dcmjs'
import {
  type Attributes,
  code,
  decimals,
  encodeDicom,
  longString,
  manufacturer,
  newUid,
  now,
  type SourceSeries,
} from '../dicom/write-dicom'
import { norm, scaled } from '../image/grid-from-axes'
import type { AlgorithmType, DrawnSegment } from './drawn-segment'

const segmentationStorage = '1.2.840.10008.5.1.4.1.1.66.4'
const explicitLittleEndian = '1.2.840.10008.1.2.1'

const tissue = code('85756007', 'SCT', 'Tissue')
const abnormal = code('49755003', 'SCT', 'Morphologically Abnormal Structure')

/** SNOMED's words for the usual labels (PS3.16, CID 7159). Any other is just tissue. */
const segmentTypes: readonly (readonly [RegExp, Attributes[]])[] = [
  [/^necro/i, code('6574001', 'SCT', 'Necrosis')],
  [/^o?edema/i, code('79654002', 'SCT', 'Edema')],
  [/^(enhancing|tumou?r|gtv)/i, code('108369006', 'SCT', 'Neoplasm')],
]

function describe(
  { label, colour }: DrawnSegment,
  number: number,
  algorithm: AlgorithmType,
): Attributes {
  const [, type] = segmentTypes.find(([name]) => name.test(label.name)) ?? []
  return {
    SegmentNumber: number,
    SegmentLabel: longString(label.name),
    SegmentAlgorithmType: algorithm,
    SegmentAlgorithmName: manufacturer,
    SegmentedPropertyCategoryCodeSequence: type ? abnormal : tissue,
    SegmentedPropertyTypeCodeSequence: type ?? tissue,
    RecommendedDisplayCIELabValue: data.Colors.rgb2DICOMLAB(
      colour.map((channel) => channel / 255),
    ).map(Math.round),
  }
}

/** One bit for each pixel, with no padding between frames (PS3.5 8.1.1). */
function packBits(frames: readonly Uint8Array[]): ArrayBuffer {
  const area = frames[0].length
  const bytes = new Uint8Array(2 * Math.ceil((area * frames.length) / 16))
  frames.forEach((pixels, frame) => {
    for (let at = 0, bit = frame * area; at < area; at++, bit++)
      if (pixels[at]) bytes[Math.floor(bit / 8)] |= 1 << (bit % 8)
  })
  return bytes.buffer
}

/** A binary Segmentation (PS3.3 A.51), with a frame for each slice of each segment. */
export function encodeDicomSeg(
  source: SourceSeries,
  segments: readonly DrawnSegment[],
  sliceSpacingMm: number,
  algorithm: AlgorithmType,
): Uint8Array {
  const { slices, referenceTo } = source
  const [{ columns, rows, steps, pixelMm, seriesUid }] = slices
  const frames = segments.flatMap((segment, index) =>
    segment.frames.map((frame) => ({ ...frame, number: index + 1 })),
  )
  const usedSlices = [...new Set(frames.map(({ slice }) => slice))].sort((a, b) => a - b)
  const instances = new Map(slices.map((slice) => [slice.instanceUid, referenceTo(slice)]))
  const DimensionOrganizationUID = newUid()
  const [spacing] = decimals([sliceSpacingMm])
  const { date, time } = now()
  return encodeDicom(source, segmentationStorage, explicitLittleEndian, {
    Modality: 'SEG',
    ImageType: ['DERIVED', 'PRIMARY'],
    ContentDate: date,
    ContentTime: time,
    ContentLabel: 'SEGMENTATION',
    ContentDescription: '',
    ContentCreatorName: '',
    SegmentationType: 'BINARY',
    SegmentsOverlap: segments.every(({ label }) => label.layer === segments[0].label.layer)
      ? 'NO'
      : 'UNDEFINED',
    SegmentSequence: segments.map((segment, index) => describe(segment, index + 1, algorithm)),
    ReferencedSeriesSequence: [
      {
        SeriesInstanceUID: seriesUid,
        ReferencedInstanceSequence: [...instances.values()].map(
          ({ ReferencedFrameNumber: _, ...instance }) => instance,
        ),
      },
    ],
    DimensionOrganizationSequence: [{ DimensionOrganizationUID }],
    // Frames are indexed by Referenced Segment Number, then by Image Position (Patient).
    DimensionIndexSequence: [
      {
        DimensionOrganizationUID,
        DimensionIndexPointer: 0x0062000b,
        FunctionalGroupPointer: 0x0062000a,
      },
      {
        DimensionOrganizationUID,
        DimensionIndexPointer: 0x00200032,
        FunctionalGroupPointer: 0x00209113,
      },
    ],
    SharedFunctionalGroupsSequence: [
      {
        PlaneOrientationSequence: [
          {
            ImageOrientationPatient: decimals(
              steps.flatMap((step) => scaled(step, 1 / norm(step))),
            ),
          },
        ],
        PixelMeasuresSequence: [
          {
            PixelSpacing: decimals(pixelMm.toReversed()),
            SliceThickness: spacing,
            SpacingBetweenSlices: spacing,
          },
        ],
      },
    ],
    PerFrameFunctionalGroupsSequence: frames.map(({ number, slice }) => ({
      DerivationImageSequence: [
        {
          DerivationCodeSequence: code('113076', 'DCM', 'Segmentation'),
          SourceImageSequence: [
            {
              ...referenceTo(slices[slice]),
              PurposeOfReferenceCodeSequence: code(
                '121322',
                'DCM',
                'Source image for image processing operation',
              ),
              // A slice of a mosaic is only a part of its image.
              SpatialLocationsPreserved: slices.some(({ offset }) => offset > 0) ? 'NO' : 'YES',
            },
          ],
        },
      ],
      FrameContentSequence: [{ DimensionIndexValues: [number, usedSlices.indexOf(slice) + 1] }],
      PlanePositionSequence: [{ ImagePositionPatient: decimals(slices[slice].positionMm) }],
      SegmentIdentificationSequence: [{ ReferencedSegmentNumber: number }],
    })),
    NumberOfFrames: frames.length,
    Rows: rows,
    Columns: columns,
    SamplesPerPixel: 1,
    PhotometricInterpretation: 'MONOCHROME2',
    BitsAllocated: 1,
    BitsStored: 1,
    HighBit: 0,
    PixelRepresentation: 0,
    LossyImageCompression: source.isLossy ? '01' : '00',
    PixelData: packBits(frames.map(({ pixels }) => pixels)),
    _vrMap: { PixelData: 'OB' },
  })
}
