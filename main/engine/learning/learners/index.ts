import type { Learner } from '../entries'
import { blend } from './blend'
import { boosting } from './boosting'
import { c45 } from './c45'
import { cart } from './cart'
import { cox } from './cox'
import { coxnet } from './coxnet'
import { knn } from './knn'
import { lda } from './lda'
import { logistic } from './logistic'
import { naiveBayes } from './naive-bayes'
import { network } from './network'
import { partitioning } from './partitioning'
import { randomForest } from './random-forest'
import { signature } from './signature'
import { survivalForest } from './survival-forest'
import { svm } from './svm'

export const learners: readonly Learner[] = [
  blend,
  signature,
  logistic,
  randomForest,
  boosting,
  c45,
  cart,
  svm,
  lda,
  naiveBayes,
  knn,
  network,
  coxnet,
  cox,
  survivalForest,
  partitioning,
]
