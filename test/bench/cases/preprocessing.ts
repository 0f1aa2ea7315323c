import { removeBias } from '../../../main/engine/intensity/bias-field'
import { readVolume } from '../../../main/formats/image'
import { estimateBias } from '../../../main/jobs/preprocessing/bias'
import { readMask } from '../../../main/jobs/preprocessing/masks'
import { referencePath } from '../../support/reference-data'
import type { BenchCase } from '../case'

// On this image, 3 mm is the peer's shrinking by 4 x 4 x 1.
const settings = { shrinkToMm: 3, levels: 4, iterations: 50 }

export const cases: BenchCase[] = [
  {
    id: 'n4',
    peers: [{ peer: 'simpleitk', floor: 3, aim: 5 }],
    prepare: async () => {
      const image = await readVolume(referencePath('raw_heads/brain1/brain1_image.nrrd'))
      const mask = await readMask(
        referencePath('raw_heads/brain1/brain1_brainmask_mindgrab.nii.gz'),
      )
      return async () => removeBias(image, await estimateBias(image, mask, settings, 'brain1'))
    },
  },
]
