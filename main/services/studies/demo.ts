import { join } from 'node:path'
import type * as z from 'zod'
import type { demoSettings } from '../../contract/api/studies'
import type { CohortName } from '../../contract/cohort'
import { tableImport } from '../../contract/table-import'
import { findCohort } from '../../store/queries/cohorts'
import type { Context } from '../context'
import { importTable } from '../import/import-table'
import { createWorkspace } from '../workspace/opening'

/** Opens a workspace that holds a synthetic cohort, generating that where it is not there yet. */
export async function createDemo(
  context: Context,
  { path, template, patients, effect, seed }: z.output<typeof demoSettings>,
): Promise<CohortName> {
  const usual = await context.run('studies.demoSize', { template })
  const count = patients ?? usual
  const variant =
    count === usual && effect === 1 && seed === 1 ? '' : `-n${count}-effect${effect}-seed${seed}`
  const name = `synthetic-${template}${variant}`
  const workspace = await createWorkspace(context.session, path)
  const made = await findCohort(workspace.db, name)
  if (made) return made

  const folderPath = join(path, name)
  let done = 0
  context.progress('Generating heads', done, count)
  const rows = await Promise.all(
    Array.from({ length: count }, async (_, index) => {
      const row = await context.run('studies.synthesise', {
        template,
        index,
        effect,
        seed,
        folderPath,
      })
      context.progress('Generating heads', ++done, count)
      return row
    }),
  )
  const manifestPath = join(folderPath, 'manifest.csv')
  await context.run('studies.writeManifest', { path: manifestPath, rows })
  const settings = tableImport.parse({ path: manifestPath, cohort: name, labels: 'brats' })
  return (await importTable({ ...context, workspace: () => workspace }, settings)).cohort
}
