import { along } from '../../engine/editing/vectors'
import {
  type Attributes,
  decimals,
  encodeDicom,
  longString,
  now,
  type SourceSeries,
} from '../dicom/write-dicom'
import type { AlgorithmType, DrawnSegment } from './drawn-segment'
import { traceOutlines } from './trace-outlines'

const structureSetStorage = '1.2.840.10008.5.1.4.1.1.481.3'
/** The retired class that planning systems expect in a reference to a study. */
const detachedStudy = '1.2.840.10008.3.1.2.3.1'
/** With explicit types, a contour could not be longer than 64 kB. */
const implicitLittleEndian = '1.2.840.10008.1.2'

function contoursOf({ slices, referenceTo }: SourceSeries, { frames }: DrawnSegment): Attributes[] {
  return frames.flatMap(({ slice, pixels }) => {
    const { positionMm, steps, columns } = slices[slice]
    return traceOutlines(pixels, columns).map((points) => ({
      ContourImageSequence: [referenceTo(slices[slice])],
      ContourGeometricType: 'CLOSED_PLANAR',
      NumberOfContourPoints: points.length,
      ContourData: decimals(
        points.flatMap(([x, y]) => along(along(positionMm, steps[0], x), steps[1], y)),
      ),
    }))
  })
}

/** An RT Structure Set (PS3.3 A.19). Each structure keeps its label's value as its number. */
export function encodeRtStruct(
  source: SourceSeries,
  segments: readonly DrawnSegment[],
  algorithm: AlgorithmType,
): Uint8Array {
  const { slices, shared, referenceTo } = source
  const { FrameOfReferenceUID, StudyInstanceUID } = shared
  const images = new Map(
    slices.map((slice) => [`${slice.path} ${slice.frame}`, referenceTo(slice)]),
  )
  const { date, time } = now()
  return encodeDicom(source, structureSetStorage, implicitLittleEndian, {
    Modality: 'RTSTRUCT',
    OperatorsName: '',
    StructureSetLabel: 'Gyrus research',
    StructureSetDate: date,
    StructureSetTime: time,
    ApprovalStatus: 'UNAPPROVED',
    ReferencedFrameOfReferenceSequence: [
      {
        FrameOfReferenceUID,
        RTReferencedStudySequence: [
          {
            ReferencedSOPClassUID: detachedStudy,
            ReferencedSOPInstanceUID: StudyInstanceUID,
            RTReferencedSeriesSequence: [
              {
                SeriesInstanceUID: slices[0].seriesUid,
                ContourImageSequence: [...images.values()],
              },
            ],
          },
        ],
      },
    ],
    StructureSetROISequence: segments.map(({ label }) => ({
      ROINumber: label.value,
      ReferencedFrameOfReferenceUID: FrameOfReferenceUID,
      ROIName: longString(label.name),
      ROIGenerationAlgorithm: algorithm,
    })),
    ROIContourSequence: segments.map((segment) => ({
      ReferencedROINumber: segment.label.value,
      ROIDisplayColor: segment.colour,
      ContourSequence: contoursOf(source, segment),
    })),
    RTROIObservationsSequence: segments.map(({ label }) => ({
      ObservationNumber: label.value,
      ReferencedROINumber: label.value,
      RTROIInterpretedType: '',
      ROIInterpreter: '',
    })),
  })
}
