import { join } from 'node:path'
import type { TemplateCohortSettings } from '../../contract/api/demo'
import type { CohortName } from '../../contract/cohort'
import { tableImport } from '../../contract/table-import'
import { findCohort } from '../../store/queries/cohorts'
import type { Context } from '../context'
import { importTable } from '../import/import-table'
import { generatePatients } from './generate'

export async function createTemplateCohort(
  context: Context,
  { path, template, patients, effect, seed }: TemplateCohortSettings,
): Promise<CohortName> {
  const usual = await context.run('demo.usualSize', { template })
  const count = patients ?? usual
  const variant =
    count === usual && effect === 1 && seed === 1 ? '' : `-n${count}-effect${effect}-seed${seed}`
  const name = `synthetic-${template}${variant}`
  const made = await findCohort(context.workspace().db, name)
  if (made) return made

  const folderPath = join(path, name)
  const written = await generatePatients(
    context,
    { template, patients: count, effect, seed },
    folderPath,
  )
  const rows = written.map(({ patient, exams: [{ scans, truth, brain }], clinical }) => ({
    patient,
    ...scans,
    mask: truth,
    brain_mask: brain,
    ...clinical,
  }))
  const manifestPath = join(folderPath, 'manifest.csv')
  await context.run('demo.writeTable', { path: manifestPath, rows })
  const settings = tableImport.parse({ path: manifestPath, cohort: name, labels: 'brats' })
  return (await importTable(context, settings)).cohort
}
