import { choiceOf } from '../table'
import type { Filter } from './filter'
import { gabor } from './ibsi/gabor'
import { laws } from './ibsi/laws'
import { log } from './ibsi/log'
import { mean } from './ibsi/mean'
import { riesz } from './ibsi/riesz'
import { simoncelli } from './ibsi/simoncelli'
import { wavelet } from './ibsi/wavelet'
import { original } from './original'
import { gradient } from './pyradiomics/gradient'
import { lbp2d } from './pyradiomics/lbp'
import { pyradiomicsLog } from './pyradiomics/log'
import { exponential, logarithm, square, squareRoot } from './pyradiomics/pointwise'
import { pyradiomicsWavelet } from './pyradiomics/wavelet'

export const filters: readonly Filter[] = [
  original,
  mean,
  log,
  laws,
  gabor,
  wavelet,
  simoncelli,
  riesz,
  pyradiomicsWavelet,
  pyradiomicsLog,
  square,
  squareRoot,
  logarithm,
  exponential,
  gradient,
  lbp2d,
]

export const filterChoice = choiceOf(filters)
