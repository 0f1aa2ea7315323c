import type { Step } from '../entries'
import { classWeights } from './class-weights'
import { combat } from './combat'
import { encode } from './encode'
import { impute } from './impute'
import { pca } from './pca'
import { robustness } from './robustness'
import { scale } from './scale'
import { smote } from './smote'

/** In the order in which they run. */
export const steps: readonly Step[] = [
  robustness,
  encode,
  impute,
  combat,
  scale,
  pca,
  smote,
  classWeights,
]
