// A synthetic exam, in memory and as each kind of file that Gyrus reads.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { boundingBox } from '../../../main/engine/image/box'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { resample } from '../../../main/engine/image/resample'
import { type Vec3, vec3, type Volume } from '../../../main/engine/image/volume'
import { moveGrid } from '../../../main/engine/registration/transform'
import { Random } from '../../../main/engine/statistics/random'
import { growGlioma } from '../../../main/engine/synthetic/glioma'
import { usualTraits } from '../../../main/engine/synthetic/patient'
import { brainMask, centredGrid, samplePhantom } from '../../../main/engine/synthetic/phantom'
import { anatomicalScan, perfusionSeries } from '../../../main/engine/synthetic/scans'
import { writeSeries, writeVolume } from '../../../main/formats/image'
import { readAnatomy } from '../../../main/jobs/demo/anatomy'
import { rigidAbout } from '../../support/misalign'
import { slice, writeDicom } from '../../unit/imaging/dicom-files'
import { slicesOf, writeDicomSeries } from '../dicom-series'

const anatomy = await readAnatomy(join(import.meta.dirname, '../../../resources'))
const glioma = growGlioma(anatomy, usualTraits(new Random(1)), new Random(1))
const scanner = {
  spacingMm: [1, 1, 1],
  gain: 450,
  noise: 0.03,
  shading: 0.05,
  contrast: 1,
} as const

/** The head is a little smaller than the atlas, and centred on the origin. */
const toAtlas = (pointMm: Vec3) => vec3((axis) => 1.08 * pointMm[axis] + [0, 17, 9][axis])

function phantom(spacingMm: Vec3) {
  const grid = centredGrid([240, 240, 155], spacingMm)
  return samplePhantom({ anatomy, age: 60, glioma, toAtlas }, grid, new Random(2))
}

/** Synthetic scans have no skull, and skull stripping needs one. Every sequence gets the atlas's. */
function withSkull({ grid, voxels }: Volume): Volume {
  const spacingMm = vec3((axis) => 1.08 * grid.spacingMm[axis])
  const head = resample(
    anatomy.head,
    { ...grid, spacingMm, originMm: toAtlas(grid.originMm) },
    'linear',
  )
  return { grid, voxels: voxels.map((value, at) => value || 4.8 * head.voxels[at]) }
}

/** A field of view of 240 x 240 x 155 mm. */
export function syntheticExam(mm: number) {
  const sampled = phantom([mm, mm, mm])
  const [t1ce, flair] = (['t1ce', 'flair'] as const).map((sequence) =>
    withSkull(anatomicalScan(sampled, sequence, scanner, new Random(sequence))),
  )
  const tumour = sampled.truth
  const nod = rigidAbout(t1ce.grid, [6, 2, -3], [3, -4, 2])
  return {
    mm,
    t1ce,
    flair: { ...flair, grid: moveGrid(flair.grid, [nod]) },
    nod,
    tumour,
    box: boundingBox(tumour),
    brain: brainMask(sampled),
  }
}

export type Exam = ReturnType<typeof syntheticExam>

function writeSeg(path: string, brain: Volume) {
  const frames = slicesOf(brain)
  const { Columns, Rows, PixelSpacing } = frames[0].place
  writeDicom(path, {
    ...slice(0, 0, { Columns, Rows, BitsAllocated: 8, BitsStored: 8, PixelRepresentation: 0 }),
    Modality: 'SEG',
    SegmentationType: 'FRACTIONAL',
    MaximumFractionalValue: 1,
    NumberOfFrames: frames.length,
    SegmentSequence: [{ SegmentNumber: 1, SegmentLabel: 'brain' }],
    SharedFunctionalGroupsSequence: [{ PixelMeasuresSequence: [{ PixelSpacing }] }],
    PerFrameFunctionalGroupsSequence: frames.map(({ place: { ImagePositionPatient } }) => ({
      PlanePositionSequence: [{ ImagePositionPatient }],
      SegmentIdentificationSequence: [{ ReferencedSegmentNumber: 1 }],
    })),
    PixelData: Buffer.from(brain.voxels.buffer),
  })
}

/** An ellipse around the brain in each slice, with a point about every voxel. */
function writeRtStruct(path: string, brain: Volume) {
  const { start, size } = boundingBox(brain)
  const points = 3 * size[1]
  const ContourSequence = Array.from({ length: size[2] }, (_, z) => ({
    ContourGeometricType: 'CLOSED_PLANAR',
    ContourData: Array.from({ length: points }, (_, n) => {
      const [x, y] = [Math.cos, Math.sin].map(
        (wave, axis) => start[axis] + (size[axis] * (1 + wave((2 * Math.PI * n) / points))) / 2,
      )
      return indexToWorld(brain.grid, [x, y, start[2] + z]).map((mm) => Number(mm.toFixed(2)))
    }).flat(),
  }))
  writeDicom(path, {
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.481.3',
    SeriesInstanceUID: '2.25.300',
    Modality: 'RTSTRUCT',
    StructureSetROISequence: [{ ROINumber: 1, ROIName: 'brain' }],
    ROIContourSequence: [{ ReferencedROINumber: 1, ContourSequence }],
  })
}

function writeMetaImage(path: string, { grid, voxels }: Volume) {
  const header = `ObjectType = Image\nNDims = 3\nDimSize = ${grid.size.join(' ')}\nElementSpacing = ${grid.spacingMm.join(' ')}\nElementType = MET_SHORT\nElementDataFile = LOCAL\n`
  writeFileSync(path, Buffer.concat([Buffer.from(header), Buffer.from(voxels.buffer)]))
}

/** Returns the path of a file by its name. */
export async function writeExam(folder: string, exam: Exam) {
  const path = (name: string) => join(folder, name)
  mkdirSync(folder)
  for (const name of ['t1ce', 'flair', 'tumour', 'brain'] as const)
    await writeVolume(path(`${name}.nrrd`), exam[name])
  await writeVolume(path('t1ce.nii.gz'), exam.t1ce)
  writeMetaImage(path('t1ce.mha'), exam.t1ce)
  writeDicomSeries(path('dicom'), exam.t1ce)
  writeSeg(path('seg.dcm'), exam.brain)
  writeRtStruct(path('rtstruct.dcm'), exam.brain)
  const coarse = phantom([2 * exam.mm, 2 * exam.mm, 6 * exam.mm])
  await writeSeries(path('dsc.nrrd'), perfusionSeries(coarse, 50, new Random(3)))
  return path
}
