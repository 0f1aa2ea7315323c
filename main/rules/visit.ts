export {
  isDated,
  isFirstVisit,
  isSameVisit,
  orderVisits,
  readVisit,
  type Visit,
} from '../engine/cohort/visit'
