/** The labels of each reader's latest tumour mask, with the number of masks that hold each. */
const heldLabels = `with held as (
  select cohortId, label.value ->> 'value' as value, label.value ->> 'name' as name,
    max(label.value ->> 'colour') as colour, count(*) as masks
  from segmentations
    join exams on exams.id = examId
    join patients on patients.id = patientId
    join json_each(summary, '$.labels') as label
  where segmentations.id in
    (select max(id) from segmentations where kind = 'tumour' group by examId, reader)
  group by 1, 2, 3
)`

export const labelsAndSegmenters: readonly string[] = [
  // `declared` is 1 if the user named the label, and 0 if the name came from a file.
  `create table labels (
    cohortId integer not null references cohorts on delete cascade,
    value integer not null,
    name text not null,
    colour text,
    declared integer not null default 0 check (declared in (0, 1)),
    primary key (cohortId, value)
  ) strict`,

  // A value stays unnamed if any mask leaves it unnamed. Otherwise it gets its most common name.
  `${heldLabels} insert or ignore into labels (cohortId, value, name, colour)
    select cohortId, value, name, colour from held
    order by name = 'label ' || value desc, masks desc, name`,

  // A name whose value went to another name gets a new value.
  `${heldLabels}, displaced as (
    select held.cohortId, held.name, max(held.colour) as colour
    from held join labels using (cohortId, value)
    where labels.name != 'label ' || labels.value and not exists (
      select 1 from labels as other
      where other.cohortId = held.cohortId and other.name = held.name collate nocase)
    group by held.cohortId, held.name collate nocase
  ) insert into labels (cohortId, value, name, colour)
    select cohortId, row_number() over (partition by cohortId order by name)
      + (select max(value) from labels where cohortId = displaced.cohortId), name, colour
    from displaced`,

  // SQLite cannot widen a check in place, so the column is replaced.
  'alter table segmentations rename column origin to earlierOrigin',
  `alter table segmentations add column origin text not null default 'import'
    check (origin in ('import', 'edit', 'automatic'))`,
  'update segmentations set origin = earlierOrigin',
  'alter table segmentations drop column earlierOrigin',
  `alter table segmentations add column accepted integer not null default 0
    check (accepted in (0, 1))`,

  // The id is the segmenter's name plus the start of its fingerprint, and identifies its file.
  `create table segmenters (
    id text primary key,
    summary text not null,
    createdAt text not null default (strftime('%Y-%m-%dT%H:%M:%fZ'))
  ) strict`,
]
