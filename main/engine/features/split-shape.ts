import { type Choice, entryOf } from '../table'
import { chooseFeatures } from './plan'
import type { FeatureSettings } from './settings'
import { families } from './table'

export interface SplitSettings {
  /** The features that depend on the region's outline alone. Null where there are none. */
  readonly shape: FeatureSettings | null
  /** Those that read the image. Null where there are none. */
  readonly values: FeatureSettings | null
}

function split(settings: FeatureSettings): SplitSettings {
  const narrowed = (choices: readonly Choice[], toShape: boolean): Choice[] =>
    choices.flatMap((choice) => {
      const family = entryOf(families, choice.use)
      if (!family.ofShape) return toShape ? [] : [choice]
      const features = chooseFeatures(family, choice, settings.convention)
        .filter(({ readsValues }) => !readsValues === toShape)
        .map(({ id }) => id)
      return features.length > 0 ? [{ ...choice, features }] : []
    })
  const listed = settings.images.map((image) => image.families ?? settings.families)
  const shapes = narrowed(listed.flat(), true)
  // If re-segmentation changes the outline, the shape differs between sequences and cannot be
  // shared.
  if (shapes.length === 0 || settings.resegment?.shape) return { shape: null, values: settings }

  const images = settings.images.map((image, n) => ({
    ...image,
    families: narrowed(listed[n], false),
  }))
  const { resample } = settings
  return {
    shape: {
      ...settings,
      normalise: undefined,
      resegment: undefined,
      resample: resample && { ...resample, interpolator: 'nearest' },
      images: [{ zScore: false }],
      families: shapes,
    },
    values: images.some((image) => image.families.length > 0) ? { ...settings, images } : null,
  }
}

const splits = new WeakMap<FeatureSettings, SplitSettings>()

/** Splits feature settings in two, so that shape can be measured once for several sequences. */
export function splitShape(settings: FeatureSettings): SplitSettings {
  const parted = splits.get(settings) ?? split(settings)
  splits.set(settings, parted)
  return parted
}
