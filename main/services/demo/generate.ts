import type { CohortSettings, WrittenPatient } from '../../contract/jobs/demo'
import type { Context } from '../context'

/** Writes every patient's images into a folder, on all the workers. */
export async function generatePatients(
  context: Context,
  settings: CohortSettings,
  folderPath: string,
): Promise<WrittenPatient[]> {
  const { resourcesPath } = context.session
  const stage = 'Generating synthetic patients'
  let done = 0
  context.progress(stage, done, settings.patients)
  return Promise.all(
    Array.from({ length: settings.patients }, async (_, index) => {
      const input = { settings, index, folderPath, resourcesPath }
      const patient = await context.run('demo.writePatient', input)
      context.progress(stage, ++done, settings.patients)
      return patient
    }),
  )
}
