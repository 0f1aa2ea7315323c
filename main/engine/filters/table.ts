import { choiceOf } from '../table'
import { absoluteGradient } from './descriptors/absolute-gradient'
import { gradientOrientation } from './descriptors/gradient-orientation'
import { haralick } from './descriptors/haralick'
import { laplacianPyramid } from './descriptors/laplacian-pyramid'
import { lawsBank } from './descriptors/laws-bank'
import { dependence, localEntropy, localRange, localSd } from './descriptors/local-statistics'
import { mr8 } from './descriptors/mr8'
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
  mr8,
  localEntropy,
  localSd,
  localRange,
  absoluteGradient,
  dependence,
  haralick,
  lawsBank,
  laplacianPyramid,
  gradientOrientation,
]

export const filterChoice = choiceOf(filters)
