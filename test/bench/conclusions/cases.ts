import {
  ageAndVolume,
  echoedVolume,
  fewEvents,
  siteOffset,
  sliceThickness,
  survivalByAge,
  uselessVolume,
  withRows,
  withSignal,
} from '../../support/confounded-cohorts'
import { syntheticCohort, withSurvival } from '../../support/synthetic-cohort'

const gaussian =
  (sizes, more = {}) =>
  (seed) => ({
    dataset: syntheticCohort({ sizes, features: 8, seed, ...more }),
  })
const kFold = (repeats) => [{ use: 'k-fold', repeats }]
const forest = {
  validation: kFold(1),
  models: [{ learner: { use: 'random-forest', trees: 20 } }],
}
const arms = [
  { name: 'first', features: ['f0', 'f1', 'f2', 'f3'] },
  { name: 'second', features: ['f4', 'f5', 'f6', 'f7'] },
]

/**
 * The models are the defaults unless `settings` names one. Where `chance` is set, nothing at all
 * predicts the outcome. `power` marks the cases in which the features do add, with any target.
 */
export const cases = {
  noise: { title: 'Noise, 30 + 30', cohort: gaussian([30, 30]), chance: true },
  unequal: {
    title: 'Noise, 45 + 15, 2 repeats',
    cohort: gaussian([45, 15]),
    settings: { validation: kFold(2) },
    chance: true,
  },
  power: {
    title: 'Two of eight features predict, 30 + 30',
    cohort: gaussian([30, 30], { informative: 2, effect: 1.2 }),
    power: { atLeast: 0.9 },
  },
  events: {
    title: 'Noise, 5 events in 100',
    cohort: fewEvents,
    settings: { horizonsDays: [700] },
    chance: true,
  },
  covariates: {
    title: 'Age and volume predict, 100, 1 repeat',
    cohort: ageAndVolume,
    settings: { validation: kFold(1) },
    newPatients: (seed) => ageAndVolume(-1 - seed, 1000),
  },
  sites: {
    title: 'Offsets of three sites, 90, 2 repeats',
    cohort: siteOffset,
    settings: { validation: kFold(2) },
  },
  'site-out': {
    title: 'Offsets of three sites, 90, leave-one-site-out',
    cohort: siteOffset,
    settings: { validation: [{ use: 'leave-one-site-out' }] },
    // Within a site nothing predicts, and this scheme ranks within sites.
    chance: true,
    newPatients: (seed) => siteOffset(-1 - seed, 1500),
  },
  survival: {
    title: 'Survival that age predicts, 60, 2 repeats',
    cohort: survivalByAge,
    settings: { validation: kFold(2), horizonsDays: [300] },
    logHazardRatios: [0.7, 0],
  },
  'short-follow-up': {
    title: 'Covariates of noise, about 9 events in 100, 1 repeat',
    cohort: (seed) => survivalByAge(seed, { patients: 100, ageEffect: 0, followUpDays: 100 }),
    settings: { validation: kFold(1), horizonsDays: [50] },
    chance: true,
    logHazardRatios: [0, 0],
  },
  arms: {
    title: 'Two arms of noise, 30 + 30, 1 repeat',
    cohort: gaussian([30, 30]),
    // A vote needs no inner folds, and leaves each arm's own score as it is.
    settings: { arms, combine: { arms: 'vote' }, validation: kFold(1) },
    chance: true,
  },
  acquisition: {
    title: 'Slice spacing predicts, 60, 1 repeat',
    cohort: sliceThickness,
    settings: { validation: kFold(1) },
  },
  'survival-noise': {
    title: 'Survival, noise, 60, 1 repeat',
    cohort: (seed) => ({ dataset: withSurvival(gaussian([30, 30])(seed).dataset, 0) }),
    settings: { validation: kFold(1), horizonsDays: [300] },
    chance: true,
  },
  'one-out': {
    title: 'Noise, 14 + 5, leave-one-out',
    cohort: gaussian([14, 5]),
    settings: { validation: [{ use: 'leave-one-out' }] },
    chance: true,
  },
  'power-beyond': {
    title: 'One of nine features adds to age and volume, 100, 2 repeats',
    cohort: (seed) => withSignal(ageAndVolume(seed)),
    settings: { validation: kFold(2) },
    power: { atLeast: 0 },
  },
  rows: {
    title: 'Noise and a volume, 50 with 8 rows each, a forest',
    cohort: (seed) => withRows(uselessVolume(seed, 0), seed),
    settings: forest,
    chance: true,
  },
  'rows-volume': {
    title: 'The features repeat a volume that predicts, 50 with 8 rows each, a forest',
    cohort: (seed) => withRows(echoedVolume(seed), seed),
    settings: forest,
  },
  'rows-sites': {
    title: 'Offsets of three sites, 48 with 8 rows each, a forest',
    cohort: (seed) => withRows(siteOffset(seed, 48), seed),
    settings: forest,
  },
  'rows-power': {
    title: 'Two features predict and the volume is noise, 50 with 8 rows each, a forest',
    cohort: (seed) => withRows(uselessVolume(seed, 1.5), seed),
    settings: forest,
    power: { atLeast: 0 },
  },
  permutations: {
    title: 'Age and volume predict, 60, 3 folds, 39 permutations of `lda`',
    cohort: (seed) => ageAndVolume(seed, 60),
    settings: {
      validation: [{ use: 'k-fold', folds: 3, repeats: 1 }],
      permutations: 39,
      models: [{ learner: { use: 'lda' } }],
    },
  },
}
