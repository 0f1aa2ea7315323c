import { extractFeatures } from '../../../main/engine/features/extract'
import { featureMaps } from '../../../main/engine/features/maps'
import { glcmFeatures } from '../../../main/engine/features/texture/glcm-features'
import { fromPyradiomics } from '../../../main/formats/feature-params/pyradiomics'
import { readCase } from '../../../main/jobs/features/read-case'
import { brain1, glioma } from '../../support/feature-references'
import type { BenchCase } from '../case'

// The peer script's settings. A filter's own margin stands in for preCrop, and is wider.
const setting = { binWidth: 25 }
const imageType = { Original: {}, Wavelet: {}, LoG: { sigma: [1, 2, 3] } }
const glcm = glcmFeatures
  .flatMap(({ pyradiomics }) => pyradiomics ?? [])
  .filter((name) => name !== 'MCC')

async function load(subject, file) {
  const params = fromPyradiomics(file, 'the benchmark')
  return [await readCase(subject, params), params.settings] as const
}

const extraction = (subject, file) => async () => {
  const [input, settings] = await load(subject, file)
  return () => extractFeatures(input, settings)
}

export const cases: BenchCase[] = [
  {
    id: 'small',
    peers: [
      { peer: 'pictologics', floor: 2 },
      { peer: 'pyradiomics', floor: 100, aim: 200 },
    ],
    prepare: extraction(brain1, { setting }),
  },
  {
    id: 'large',
    peers: [
      { peer: 'pictologics', floor: 3 },
      { peer: 'pyradiomics', floor: 100, aim: 200 },
    ],
    prepare: extraction(glioma, { setting }),
  },
  {
    id: 'filters',
    peers: [
      { peer: 'pictologics', floor: 3, aim: 8 },
      { peer: 'pyradiomics', floor: 40, aim: 60 },
    ],
    prepare: extraction(glioma, { setting, imageType }),
  },
  {
    id: 'maps',
    peers: [{ peer: 'pyradiomics', floor: 100, aim: 300 }],
    async prepare() {
      const [input, settings] = await load(brain1, { setting, featureClass: { glcm } })
      return () => [...featureMaps(input, settings)]
    },
  },
]
