import { peopleOf, settlePeople } from '../queries/people'
import type { Db } from '../tables'

/** Until now, each run worked out afresh which ids were one person's. */
async function settleEveryCohort(db: Db): Promise<void> {
  for (const { id } of await db.selectFrom('cohorts').select('id').execute()) {
    const codes = (await peopleOf(db, id)).map(({ code }) => code)
    await settlePeople(db, id, new Set(codes))
  }
}

export const people = [
  // The name that all the ids of one person share. Null for a patient who is known by one id.
  'alter table patients add column person text',
  'create index idsOfPerson on patients (cohortId, person) where person is not null',
  // A person may go by one of their ids, which must not outlast its deletion.
  `create trigger peopleForgetDeletedIds after delete on patients begin
    update patients
      set person = (select min(code) from patients where cohortId = old.cohortId and person = old.code)
      where cohortId = old.cohortId and person = old.code;
  end`,
  settleEveryCohort,
]
