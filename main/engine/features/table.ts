import type { Family } from './family'
import { histogram } from './intensity/histogram'
import { ivh } from './intensity/ivh'
import { localIntensity } from './intensity/local-intensity'
import { statistics } from './intensity/statistics'
import { morphology } from './shape/morphology'
import { morphology2d } from './shape/morphology-2d'
import { glcm } from './texture/glcm'
import { gldzm } from './texture/gldzm'
import { glrlm } from './texture/glrlm'
import { glszm } from './texture/glszm'
import { ngldm } from './texture/ngldm'
import { ngtdm } from './texture/ngtdm'

/** IBSI 1's families, in its order. */
export const ibsiFamilies: readonly Family[] = [
  morphology,
  localIntensity,
  statistics,
  histogram,
  ivh,
  glcm,
  glrlm,
  glszm,
  gldzm,
  ngtdm,
  ngldm,
]

export const families: readonly Family[] = [...ibsiFamilies, morphology2d]
