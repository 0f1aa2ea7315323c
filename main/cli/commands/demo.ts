import { join } from 'node:path'
import type { Command } from 'commander'
import type { Invoke } from '../../contract/api'
import { demoTemplate } from '../../contract/api/demo'
import { absolutePath, type GlobalOptions, wholeNumber } from '../arguments'
import { printLines } from '../in-workspace'
import { templateNamed } from '../study-options'
import { withServices } from '../with-services'
import { exportLines } from './runs'

interface DemoOptions extends GlobalOptions {
  readonly out?: string
  readonly template: string
  readonly patients?: number
  readonly effect?: number
  readonly cohortOnly?: boolean
}

/** Runs the demo, and returns the lines to print. */
async function demo(invoke: Invoke, options: DemoOptions): Promise<string[]> {
  const { out = 'gyrus-demo', patients, effect, seed, cohortOnly } = options
  const outPath = absolutePath(out)
  const path = join(outPath, 'workspace')
  const settings = { path, patients, effect, seed }
  const { id: template, study } = await templateNamed(invoke, options.template)
  if (template === demoTemplate) {
    if (cohortOnly) return invoke('demo.createSites', { ...settings, outPath })
    const { reportPath, validationPath } = await invoke('demo.run', { ...settings, outPath })
    console.error(`To look round, open the workspace ${path} in the window. The reports are:`)
    return [...(validationPath ? [validationPath] : []), reportPath]
  }

  const cohort = await invoke('demo.createCohort', { ...settings, template })
  console.error(`The cohort ${cohort.name} is synthetic. None of its patients is a real person.`)
  if (cohortOnly) return [join(path, cohort.name, 'manifest.csv')]
  await invoke('runs.prepareExport', { outPath })
  const seeded = { ...study, seed: seed ?? study.seed }
  return exportLines(
    invoke,
    await invoke('runs.start', { study: seeded, cohort: cohort.id }),
    outPath,
  )
}

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description(
      "Segment, measure, model and validate a synthetic cohort, and print the reports' paths",
    )
    .option('--out <dir>', 'the folder for its files, workspace and reports (default: gyrus-demo)')
    .option('--template <name>', 'the study, for which a cohort is generated', demoTemplate)
    .option('--patients <n>', 'how many patients', wholeNumber(6))
    .option('--effect <x>', 'scales the planted effect; 0 plants none', Number)
    .option('--cohort-only', 'only generate the cohort, and print the paths of its manifests')
    .action((_: unknown, command: Command) =>
      withServices(command, async (invoke) =>
        printLines(await demo(invoke, command.optsWithGlobals<DemoOptions>())),
      ),
    )
}
