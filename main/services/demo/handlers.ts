import { join } from 'node:path'
import type { demoCalls } from '../../contract/api/demo'
import { readSetting, saveSetting } from '../../store/queries/settings'
import type { Context, Handlers } from '../context'
import { createWorkspace } from '../workspace/opening'
import { runDemo } from './run-demo'
import { createSites } from './sites'
import { createTemplateCohort } from './template-cohort'

const finishedSetting = 'demo-finished'

async function inWorkspaceAt(context: Context, path: string): Promise<Context> {
  const workspace = await createWorkspace(context.session, path)
  return { ...context, workspace: () => workspace }
}

export const demoHandlers: Handlers<typeof demoCalls> = {
  'demo.run': async (caller, settings) =>
    runDemo(await inWorkspaceAt(caller, settings.path), settings),
  'demo.open': async (caller, settings) => {
    const context = await inWorkspaceAt(caller, settings.path)
    const { db } = context.workspace()
    if (await readSetting(db, finishedSetting)) return
    await runDemo(context, { ...settings, outPath: join(settings.path, 'demo-files') })
    await saveSetting(db, finishedSetting, true)
  },
  'demo.createSites': async (caller, settings) => {
    const sites = await createSites(await inWorkspaceAt(caller, settings.path), settings)
    return sites.map(({ pathOf }) => pathOf('manifest'))
  },
  'demo.createCohort': async (caller, settings) =>
    createTemplateCohort(await inWorkspaceAt(caller, settings.path), settings),
}
