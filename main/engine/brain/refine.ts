import { resample } from '../image/resample'
import type { Mask, Volume } from '../image/volume'
import { thresholdMask } from '../intensity/levels'

export function refineBrain(image: Volume, depth: Volume<Float32Array>): Mask {
  return thresholdMask(resample(depth, image.grid, 'linear', 'nearest'), 0)
}
