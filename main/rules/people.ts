export { findPeople } from '../engine/cohort/people'
