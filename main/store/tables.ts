import type { Generated, Kysely } from 'kysely'
import type { Pseudonymisation } from '../contract/cohort'

/** JSON text. */
type Json = string

/** An ISO 8601 time in UTC, filled in by the database. */
type Stamp = Generated<string>

/** A row belongs to the patient, or to one exam if `examId` is set. */
interface Owned {
  rowid: Generated<number>
  patientId: number
  examId: number | null
}

/** The tables after the last migration. The migrations explain each table. */
export interface Tables {
  cohorts: {
    id: Generated<number>
    name: string
    parentId: number | null
    filter: Json | null
    pseudonymisedBy: Pseudonymisation['by'] | null
    keyFingerprint: string | null
  }
  patients: { id: Generated<number>; cohortId: number; code: string; person: string | null }
  members: { cohortId: number; patientId: number; exclusion: string | null }
  exams: { id: Generated<number>; patientId: number; name: string; position: number }
  scans: {
    id: Generated<number>
    examId: number
    sequence: string
    volumeKey: string
    summary: Json
    tags: Json
    adjustment: Json | null
  }
  segmentations: {
    id: Generated<number>
    examId: number
    kind: 'tumour' | 'brain'
    reader: string
    version: number
    sequence: string | null
    volumeKey: string
    summary: Json
    origin: 'import' | 'edit' | 'automatic'
    accepted: Generated<0 | 1>
    createdAt: Stamp
  }
  labels: { cohortId: number; value: number; name: string; colour: string | null; declared: 0 | 1 }
  segmenters: { id: string; summary: Json; createdAt: Stamp }
  variables: {
    id: Generated<number>
    cohortId: number
    name: string
    type: 'number' | 'category' | 'text'
  }
  variableValues: Owned & { variableId: number; value: Json; source: string }
  survival: Owned & { endpoint: string; days: number; event: 0 | 1; source: string }
  edits: Owned & {
    id: Generated<number>
    kind: 'variable' | 'survival'
    name: string
    before: Json
    after: Json
    origin: 'import' | 'edit'
    reason: string
    createdAt: Stamp
  }
  featureLists: { key: string; names: Json }
  features: { key: string; listKey: string; examId: number | null; vector: Buffer; details: Json }
  importedFeatures: Owned & { tableName: string; listKey: string; vector: Buffer }
  derived: { key: string; examId: number | null; result: Json }
  derivedVolumes: { derivedKey: string; volumeKey: string }
  quality: {
    examId: number
    step: string
    sequence: string
    measure: string
    value: number
    concern: number
    summary: string
  }
  reviews: {
    examId: number
    verdict: 'accepted' | 'mend' | 'excluded'
    note: string
    inputsKey: string
    createdAt: Stamp
  }
  runs: {
    id: Generated<number>
    name: string
    cohortId: number | null
    cohortName: string
    study: Json
    studyKey: string
    seed: number
    gyrusVersion: string
    state: 'running' | 'done' | 'failed' | 'cancelled'
    headline: Json | null
    fault: string | null
    createdAt: Stamp
    endedAt: string | null
  }
  runInputs: { runId: number; patientId: number; keys: Json }
  models: {
    id: Generated<number>
    name: string
    runId: number | null
    summary: Json
    createdAt: Stamp
  }
  settings: { name: string; value: Json }
}

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>
