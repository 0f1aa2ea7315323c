import type { cohortCalls } from '../../contract/api/cohorts'
import { InputError } from '../../contract/errors'
import { listingOf } from '../../rules/list-cohort'
import { historyOf } from '../../store/queries/clinical'
import {
  cohortSummaries,
  owningCohortId,
  pseudonymisationOf,
  requireCohort,
} from '../../store/queries/cohorts'
import { importedTableSummaries } from '../../store/queries/imported-features'
import { loadCohort, readPatient } from '../../store/queries/load-cohort'
import type { Handlers } from '../context'
import { importTable, previewTable } from '../import/import-table'
import { defaceCohort } from './deface'
import { erase } from '../workspace/erase'
import { requireIdle, requireWritable } from '../workspace/opening'
import { addVariable, editFact } from './edits'
import { exportCohort, exportSegmentations } from './exports'
import { nameCohortLabels } from './name-labels'
import { planRemoval } from './removal'
import { createSubset, requireFreeName, setExclusion } from './subsets'

export const cohortHandlers: Handlers<typeof cohortCalls> = {
  'tables.preview': previewTable,
  'tables.sheets': (context, request) => context.run('tables.sheets', request),
  'tables.import': (context, settings) => importTable(context, settings),
  'cohorts.importManifest': (context, settings) => importTable(context, settings, 'manifest'),
  'cohorts.list': (context) => cohortSummaries(context.workspace().db),
  'cohorts.listing': async (context, { cohort: choice }) => {
    const workspace = context.workspace()
    const cohort = await loadCohort(workspace, choice)
    return {
      ...listingOf(cohort),
      featureTables: await importedTableSummaries(workspace.db, cohort.id),
      isPseudonymised: (await pseudonymisationOf(workspace.db, owningCohortId(cohort))) !== null,
    }
  },
  'cohorts.patient': async (context, { patientId }) =>
    (await readPatient(context.workspace().db, patientId)).patients[0],
  'cohorts.history': (context, { patientId }) => historyOf(context.workspace().db, patientId),
  'cohorts.addVariable': (context, { cohort, ...variable }) =>
    addVariable(context.workspace(), cohort, variable),
  'cohorts.setValue': (context, { variable: name, ...edit }) =>
    editFact(context.workspace(), { ...edit, kind: 'variable', name }),
  'cohorts.setSurvival': (context, { endpoint: name, ...edit }) =>
    editFact(context.workspace(), { ...edit, kind: 'survival', name }),
  'cohorts.exclude': (context, { cohort, patientIds, reason }) =>
    context.workspace().transaction((db) => setExclusion(db, cohort, patientIds, reason)),
  'cohorts.createSubset': (context, request) =>
    context.workspace().transaction((db) => createSubset(db, request)),
  'cohorts.removeSubset': async (context, { cohort }) => {
    const { db } = context.workspace()
    const { id, name, parentId } = await requireCohort(db, cohort)
    if (parentId === null)
      throw new InputError(`${name} is not a subset. To remove its data, remove the cohort.`)
    await db.deleteFrom('cohorts').where('id', '=', id).execute()
  },
  'cohorts.previewRemoval': async (context, removal) =>
    (await planRemoval(context.workspace(), removal)).deletion,
  'cohorts.remove': async (context, removal) => {
    requireIdle(context.session)
    const workspace = requireWritable(context)
    return erase(workspace, await planRemoval(workspace, removal))
  },
  'cohorts.rename': (context, { cohort, name }) =>
    context.workspace().transaction(async (db) => {
      const { id } = await requireCohort(db, cohort)
      await requireFreeName(db, name, id)
      await db.updateTable('cohorts').set({ name }).where('id', '=', id).execute()
    }),
  'cohorts.nameLabels': (context, { cohort, naming, colours }) =>
    context
      .workspace()
      .transaction(async (db) =>
        nameCohortLabels(db, await requireCohort(db, cohort), naming, colours),
      ),
  'cohorts.deface': (context, { cohort }) => {
    requireIdle(context.session)
    return defaceCohort(context, cohort)
  },
  'cohorts.export': exportCohort,
  'cohorts.exportSegmentations': exportSegmentations,
}
