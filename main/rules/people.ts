export { findPeople } from '../engine/cohort/people'
export { anySynthetic } from '../engine/synthetic/patient-ids'
