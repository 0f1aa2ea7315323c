import { peopleOf, linkPeople } from '../queries/people'
import type { Db } from '../tables'

/** Before this version, each run worked out which ids belong to one person. Now that is stored. */
async function linkPeopleInEveryCohort(db: Db): Promise<void> {
  for (const { id } of await db.selectFrom('cohorts').select('id').execute()) {
    const codes = (await peopleOf(db, id)).map(({ code }) => code)
    await linkPeople(db, id, new Set(codes))
  }
}

export const people = [
  // The name that all the ids of one person share. Null for a patient who is known by one id.
  'alter table patients add column person text',
  'create index idsOfPerson on patients (cohortId, person) where person is not null',
  // A person's name may be one of their ids. If that id is deleted, rename the person.
  `create trigger peopleForgetDeletedIds after delete on patients begin
    update patients
      set person = (select min(code) from patients where cohortId = old.cohortId and person = old.code)
      where cohortId = old.cohortId and person = old.code;
  end`,
  linkPeopleInEveryCohort,
]
