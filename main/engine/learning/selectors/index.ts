import type { Selector } from '../entries'
import { cfs } from './cfs'
import { correlation } from './correlation'
import { entropyMdl } from './entropy-mdl'
import { intersectionOf } from './intersection'
import { lasso } from './lasso'
import { mrmr } from './mrmr'
import { pcaVip } from './pca-vip'
import { positive } from './positive'
import { anova, mannWhitney, tTest, univariateCox } from './univariate'

const single = [
  tTest,
  mannWhitney,
  anova,
  univariateCox,
  lasso,
  correlation,
  cfs,
  entropyMdl,
  pcaVip,
  mrmr,
  positive,
]

export const selectors: readonly Selector[] = [...single, intersectionOf(single)]
