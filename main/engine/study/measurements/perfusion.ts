import * as z from 'zod'
import type { Series } from '../../image/volume'
import { perfusionMaps } from '../../perfusion/maps'
import { perfusionMapNames, perfusionSettings } from '../../perfusion/settings'
import { measurement, type View, type Work } from '../measurement'
import { regionsOnSeries } from './frames'
import { featureQuantities } from './volume'

const params = {
  ...perfusionSettings.shape,
  maps: z
    .array(z.enum(perfusionMapNames))
    .min(1)
    .default(['rcbv', 'peak-height', 'signal-recovery'])
    .describe('The maps to draw features from.'),
}

function mapViews(work: Work<Series>, settings: z.output<z.ZodObject<typeof params>>): View[] {
  const regions = regionsOnSeries(work)
  const { maps } = perfusionMaps(work.scan, regions.brain, {
    ...settings,
    baselineFrames: work.baselineFrames ? [...work.baselineFrames] : settings.baselineFrames,
  })
  return settings.maps.map((name) => ({ ...regions, image: maps[name] }))
}

export const perfusion = measurement({
  id: 'perfusion',
  version: 1,
  doc: 'The features of each region in maps of blood volume, peak height and signal recovery made from a DSC series.',
  reads: 'series',
  params,
  merge: () => 'mean',
  needs: () => ['brain'],
  quantities: ({ maps }, features) =>
    maps.flatMap((map) =>
      featureQuantities(features).map((quantity) => ({
        ...quantity,
        name: `${map}_${quantity.name}`,
        map,
      })),
    ),
  views: (work, settings, quantity) =>
    mapViews(work, settings).filter((_, n) => !quantity || settings.maps[n] === quantity.map),
  measure: (work, settings) => {
    const byMap = mapViews(work, settings).map(work.extract)
    const joined = work.regions.map((_, region) =>
      Float64Array.from(byMap.flatMap((regions) => [...regions[region]])),
    )
    return { rows: [joined] }
  },
})
