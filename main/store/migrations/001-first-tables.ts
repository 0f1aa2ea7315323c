const now = "(strftime('%Y-%m-%dT%H:%M:%fZ'))"
const patient = 'patientId integer not null references patients on delete cascade'
const exam = 'examId integer not null references exams on delete cascade'
const optionalExam = 'examId integer references exams on delete cascade'

export const firstTables: readonly string[] = [
  // A subset has a parent, which is never itself a subset, and shares its patients and variables.
  `create table cohorts (
    id integer primary key autoincrement,
    name text not null unique collate nocase,
    parentId integer references cohorts on delete cascade,
    filter text
  ) strict`,

  // A code is unique within its cohort only: two hospitals may both have a patient 001.
  `create table patients (
    id integer primary key autoincrement,
    cohortId integer not null references cohorts on delete cascade,
    code text not null,
    unique (cohortId, code)
  ) strict`,

  `create table members (
    cohortId integer not null references cohorts on delete cascade,
    ${patient},
    exclusion text,
    primary key (cohortId, patientId)
  ) strict`,
  'create index membersOfPatient on members (patientId)',

  `create table exams (
    id integer primary key autoincrement,
    ${patient},
    name text not null,
    position integer not null,
    unique (patientId, name)
  ) strict`,

  // The adjustment is a registration mended by hand.
  `create table scans (
    id integer primary key autoincrement,
    ${exam},
    sequence text not null,
    volumeKey text not null,
    summary text not null,
    tags text not null,
    adjustment text,
    unique (examId, sequence)
  ) strict`,

  // The label names in the summary override those in the file, so renaming rewrites no volume.
  // The sequence is the one that it was drawn on, where that is known.
  `create table segmentations (
    id integer primary key autoincrement,
    ${exam},
    kind text not null check (kind in ('tumour', 'brain')),
    reader text not null,
    version integer not null,
    sequence text,
    volumeKey text not null,
    summary text not null,
    origin text not null check (origin in ('import', 'edit')),
    createdAt text not null default ${now},
    unique (examId, kind, reader, version)
  ) strict`,

  `create table variables (
    id integer primary key,
    cohortId integer not null references cohorts on delete cascade,
    name text not null collate nocase,
    type text not null,
    unique (cohortId, name)
  ) strict`,

  // Here and below, a row with no exam holds for the whole patient. The source is a hash of the
  // name of the table that gave it, and is empty for what was typed in. A value is JSON, since SQLite
  // rounds a real number when it gathers values into JSON itself.
  `create table variableValues (
    ${patient},
    ${optionalExam},
    variableId integer not null references variables on delete cascade,
    value text not null,
    source text not null
  ) strict`,
  'create unique index valuesOfPatient on variableValues (patientId, variableId, ifnull(examId, 0))',
  'create index valuesOfExam on variableValues (examId) where examId is not null',

  `create table survival (
    ${patient},
    ${optionalExam},
    endpoint text not null collate nocase,
    days real not null check (days >= 0),
    event integer not null check (event in (0, 1)),
    source text not null
  ) strict`,
  'create unique index survivalOfPatient on survival (patientId, endpoint, ifnull(examId, 0))',

  `create table edits (
    id integer primary key,
    ${patient},
    ${optionalExam},
    kind text not null,
    name text not null,
    before text not null,
    after text not null,
    origin text not null,
    reason text not null,
    createdAt text not null default ${now}
  ) strict`,
  'create index editsOfPatient on edits (patientId)',

  'create table featureLists (key text primary key, names text not null) strict',

  // A vector is little-endian float64, in the order of its list. NaN is missing.
  `create table features (
    key text primary key,
    listKey text not null references featureLists,
    ${optionalExam},
    vector blob not null,
    details text not null
  ) strict`,
  'create index featuresOfExam on features (examId)',

  `create table importedFeatures (
    ${patient},
    ${optionalExam},
    tableName text not null,
    listKey text not null references featureLists,
    vector blob not null
  ) strict`,
  'create unique index featuresOfPatient on importedFeatures (patientId, tableName, ifnull(examId, 0))',

  `create table derived (key text primary key, ${optionalExam}, result text not null) strict`,
  'create index derivedOfExam on derived (examId)',

  `create table derivedVolumes (
    derivedKey text not null references derived on delete cascade,
    volumeKey text not null,
    primary key (derivedKey, volumeKey)
  ) strict`,

  // The sequence is empty for a step that concerns the whole exam.
  `create table quality (
    ${exam},
    step text not null,
    sequence text not null,
    measure text not null,
    value real not null,
    concern real not null,
    summary text not null,
    primary key (examId, step, sequence, measure)
  ) strict`,

  // The key names what the reviewer saw, so that a verdict on an older mask can be told.
  `create table reviews (
    examId integer primary key references exams on delete cascade,
    verdict text not null,
    note text not null,
    inputsKey text not null,
    createdAt text not null default ${now}
  ) strict`,

  `create table runs (
    id integer primary key autoincrement,
    name text not null,
    cohortId integer references cohorts on delete set null,
    cohortName text not null,
    study text not null,
    studyKey text not null,
    seed integer not null,
    gyrusVersion text not null,
    state text not null check (state in ('running', 'done', 'failed', 'cancelled')),
    headline text,
    fault text,
    createdAt text not null default ${now},
    endedAt text
  ) strict`,
  `create trigger runsKeepTheirStudy before update of study, studyKey, seed, gyrusVersion on runs
    begin select raise(abort, 'A run keeps its study and seed'); end`,
  `create trigger runsKeepTheirResult before update of state, headline on runs when old.state = 'done'
    begin select raise(abort, 'A finished run keeps its result'); end`,

  `create table runInputs (
    runId integer not null references runs on delete cascade,
    ${patient},
    keys text not null,
    primary key (runId, patientId)
  ) strict`,
  'create index runsOfPatient on runInputs (patientId)',

  `create table models (
    id integer primary key autoincrement,
    name text not null,
    runId integer references runs on delete set null,
    summary text not null,
    createdAt text not null default ${now}
  ) strict`,

  'create table settings (name text primary key, value text not null) strict',
]
