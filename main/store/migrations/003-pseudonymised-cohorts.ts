const pseudonym = `P-${'[0-9A-F]'.repeat(12)}`

export const pseudonymisedCohorts: readonly string[] = [
  // What a cohort's pseudonyms come from. Null for a cohort that keeps its patients' own ids.
  `alter table cohorts add column pseudonymisedBy text
    check (pseudonymisedBy in ('key', 'id', 'id and birth date', 'unknown'))`,
  'alter table cohorts add column keyFingerprint text',

  // In an older workspace, pseudonyms can be recognised only by their format.
  `update cohorts set pseudonymisedBy = 'unknown'
    where id in (select cohortId from patients where code glob '${pseudonym}')`,
]
