import type { cohortCalls } from '../../contract/api/cohorts'
import { listingOf } from '../../contract/cohort-listing'
import { InputError } from '../../contract/errors'
import { historyOf } from '../../store/queries/clinical'
import { cohortSummaries, homeOf, requireCohort } from '../../store/queries/cohorts'
import { addVariables } from '../../store/queries/facts'
import { loadCohort, readPatient } from '../../store/queries/load-cohort'
import type { Handlers } from '../context'
import { importTable, previewTable } from '../import/import-table'
import { requireIdle } from '../workspace/opening'
import { defaceCohort } from './deface'
import { editFact } from './edits'
import { exportCohort, exportSegmentations } from './exports'
import { nameCohortLabels } from './name-labels'
import { createSubset, requireFreeName, setExclusion } from './subsets'

export const cohortHandlers: Handlers<typeof cohortCalls> = {
  'tables.preview': previewTable,
  'tables.sheets': (context, request) => context.run('tables.sheets', request),
  'tables.import': (context, settings) => importTable(context, settings),
  'cohorts.importManifest': (context, settings) => importTable(context, settings, 'manifest'),
  'cohorts.list': (context) => cohortSummaries(context.workspace().db),
  'cohorts.listing': async (context, { cohort }) =>
    listingOf(await loadCohort(context.workspace(), cohort)),
  'cohorts.patient': async (context, { patientId }) =>
    (await readPatient(context.workspace().db, patientId)).patients[0],
  'cohorts.history': (context, { patientId }) => historyOf(context.workspace().db, patientId),
  'cohorts.addVariable': async (context, { cohort, ...variable }) => {
    const { db } = context.workspace()
    await addVariables(db, homeOf(await requireCohort(db, cohort)), [variable])
  },
  'cohorts.setValue': (context, { reason, variable, ...fact }) =>
    editFact(context.workspace(), { ...fact, kind: 'variable', name: variable }, reason),
  'cohorts.setSurvival': (context, { reason, endpoint, ...fact }) =>
    editFact(context.workspace(), { ...fact, kind: 'survival', name: endpoint }, reason),
  'cohorts.exclude': (context, { cohort, patientIds, reason }) =>
    context.workspace().transaction((db) => setExclusion(db, cohort, patientIds, reason)),
  'cohorts.createSubset': (context, request) =>
    context.workspace().transaction((db) => createSubset(db, request)),
  'cohorts.removeSubset': async (context, { cohort }) => {
    const { db } = context.workspace()
    const { id, name, parentId } = await requireCohort(db, cohort)
    if (parentId === null)
      throw new InputError(`${name} is no subset. To remove its data, delete its patients.`)
    await db.deleteFrom('cohorts').where('id', '=', id).execute()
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
