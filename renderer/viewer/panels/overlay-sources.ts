import type { Overlays } from '../../../main/contract/viewing'
import type { Vec3 } from '../../../main/engine/image/volume'
import { type Input, invoke } from '../../api/invoke'
import type { ViewerTarget } from '../target'

export interface OverlayRequest {
  readonly exam: Pick<
    Input<'viewing.regions'>,
    'examId' | 'sequences' | 'segmentationId' | 'preprocessing'
  >
  readonly widthMm: number
  readonly mirrorShiftMm: Vec3
}

export interface OverlaySource {
  readonly id: string
  readonly label: string
  readonly help: string
  readonly load: (request: OverlayRequest) => Promise<Overlays>
}

type Regions = NonNullable<Input<'viewing.regions'>['regions']>

const tumour = { name: 'tumour', use: 'labels', extract: false }
const brain = { name: 'brain', use: 'brain' }

function regions(define: (widthMm: number) => unknown): OverlaySource['load'] {
  return ({ exam, widthMm, mirrorShiftMm }) =>
    invoke('viewing.regions', { ...exam, mirrorShiftMm, regions: define(widthMm) as Regions })
}

function maps(features: Input<'viewing.maps'>['features']): OverlaySource['load'] {
  return ({ exam }) => invoke('viewing.maps', { ...exam, features })
}

const usual: OverlaySource[] = [
  {
    id: 'ring',
    label: 'Ring and rim',
    help: 'Bands just outside and just inside the tumour.',
    load: regions((width) => [
      tumour,
      { ...brain, extract: false },
      { name: 'ring', use: 'ring', of: 'tumour', width, within: 'brain' },
      { name: 'rim', use: 'rim', of: 'tumour', width },
    ]),
  },
  {
    id: 'mirror',
    label: 'Mirrored tumour',
    help: 'Reflected across the midline, as a sample of normal tissue.',
    load: regions(() => [tumour, { name: 'mirror', use: 'mirror', of: 'tumour' }]),
  },
  {
    id: 'brain',
    label: 'Brain and hemispheres',
    help: 'The brain mask, split at the estimated midline.',
    load: regions(() => [
      brain,
      ...['ipsilateral', 'contralateral'].map((side) => ({ name: side, use: 'hemisphere', side })),
    ]),
  },
  {
    id: 'glcm',
    label: 'Texture maps',
    help: 'Co-occurrence features round each voxel of the tumour, in 32 bins.',
    load: maps({
      families: [
        { use: 'glcm', features: ['contrast', 'joint_entr', 'energy', 'inv_diff', 'corr'] },
      ],
    }),
  },
  {
    id: 'statistics',
    label: 'Intensity maps',
    help: 'Statistics of the values round each voxel of the tumour.',
    load: maps({ families: [{ use: 'statistics', features: ['mean', 'var', 'skew', 'range'] }] }),
  },
]

export function overlaySources({ study }: ViewerTarget): OverlaySource[] {
  if (!study) return usual
  const help = 'As the study defines them.'
  return [
    { id: 'study-regions', label: 'The study’s regions', help, load: regions(() => study.regions) },
    ...(study.features
      ? [{ id: 'study-maps', label: 'The study’s features', help, load: maps(study.features) }]
      : []),
    ...usual,
  ]
}
