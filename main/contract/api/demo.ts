import * as z from 'zod'
import type { CohortName } from '../cohort'
import { call } from './call'
import { folderToWrite } from './paths'

export { demoTemplate } from '../../engine/synthetic/demo-template'

const path = folderToWrite().describe('The folder for the workspace.')

const cohort = z.strictObject({
  path,
  patients: z.int().min(6).max(10_000).optional().describe("By default, the cohort's own number."),
  effect: z.number().min(0).max(5).default(1).describe('Scales the planted effect; 0 plants none.'),
  seed: z.int().min(0).default(1),
})

export const demoSettings = cohort.extend({
  outPath: folderToWrite().describe('The folder for the generated files and the reports.'),
})
export type DemoSettings = z.output<typeof demoSettings>

const templateCohort = cohort.extend({
  template: z.string().default('tumour-regions').describe('The template that the cohort suits.'),
})
export type TemplateCohortSettings = z.output<typeof templateCohort>

export interface DemoReports {
  readonly reportPath: string
  /** Null where there were too few patients for a second site. */
  readonly validationPath: string | null
}

const running = 'Running the synthetic demo'
const making = 'Making the synthetic cohort'

export const demoCalls = {
  /** Generates two sites' patients, and then segments, measures, models and validates. */
  'demo.run': call(demoSettings, running).returns<DemoReports>(),
  /** Opens the demo's workspace, after running the demo if that has never finished there. */
  'demo.open': call(cohort, running).returns<void>(),
  /** Only generates and imports the demo's patients. Gives the paths of the sites' manifests. */
  'demo.createSites': call(demoSettings, making).returns<string[]>(),
  /** Opens a workspace with a cohort that suits a template, generating it if it is not there yet. */
  'demo.createCohort': call(templateCohort, making).returns<CohortName>(),
}
