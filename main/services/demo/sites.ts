import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { type DemoSettings, demoTemplate } from '../../contract/api/demo'
import type { CohortName } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { Cells, CohortSettings, WrittenPatient } from '../../contract/jobs/demo'
import { tableImport } from '../../contract/table-import'
import { findCohort } from '../../store/queries/cohorts'
import { readSetting, saveSetting } from '../../store/queries/settings'
import type { Context } from '../context'
import { importTable } from '../import/import-table'
import { generatePatients } from './generate'

const siteFiles = {
  manifest: 'manifest.csv',
  clinical: 'clinical.csv',
  /** The true outlines that the manifest leaves out. */
  heldBack: 'held-back-masks.csv',
} as const
type SiteFile = keyof typeof siteFiles

/** One hospital's files, and the cohort that they were imported into. */
export interface DemoSite {
  readonly cohort: CohortName
  readonly pathOf: (file: SiteFile) => string
  readonly patients: number
  readonly exams: number
}

/** What a workspace remembers of the patients that were generated for it. */
const generated = z.object({ settings: z.unknown(), sites: z.array(z.string()) })
const generatedSetting = 'demo-generated'

function tablesOf(patients: readonly WrittenPatient[]): Record<SiteFile, Cells[]> {
  const visits = patients.flatMap(({ patient, exams }) =>
    exams.map((exam) => ({ patient, ...exam })),
  )
  // The images lie in one folder, beside the sites' folders.
  const pathTo = (file: string): string => `../images/${file}`
  return {
    clinical: patients.map(({ patient, clinical }) => ({ 'Patient ID': patient, ...clinical })),
    heldBack: visits.map(({ patient, exam, truth, isOutlined }) => ({
      patient,
      exam,
      mask_truth: isOutlined ? '' : pathTo(truth),
    })),
    manifest: visits.map(({ patient, exam, scans, truth, brain, isOutlined }) => ({
      patient,
      exam,
      ...Object.fromEntries(Object.entries(scans).map(([name, file]) => [name, pathTo(file)])),
      brain_mask: pathTo(brain),
      mask_truth: isOutlined ? pathTo(truth) : '',
    })),
  }
}

function refuseFolder(path: string, held: string): never {
  throw new InputError(`${path} already holds ${held}.`, {
    action: 'Choose another folder',
    setting: 'outPath',
  })
}

/** Gives the sites' names. An earlier run's files are used again. */
async function generateSites(
  context: Context,
  settings: CohortSettings,
  dataPath: string,
): Promise<string[]> {
  const { db, path } = context.workspace()
  const earlier = generated.safeParse(await readSetting(db, generatedSetting)).data
  if (earlier && !isDeepStrictEqual(earlier.settings, settings))
    refuseFolder(path, 'a demo with another size, effect or seed')
  if (earlier && existsSync(dataPath)) return earlier.sites

  const written = await generatePatients(context, settings, join(dataPath, 'images'))
  const bySite = groupBy(written, ({ site }) => site)
  for (const [site, patients] of bySite) {
    if (!earlier && (await findCohort(db, site))) refuseFolder(path, `a cohort named ${site}`)
    const tables = tablesOf(patients)
    for (const [file, name] of Object.entries(siteFiles) as [SiteFile, string][])
      await context.run('demo.writeTable', { path: join(dataPath, site, name), rows: tables[file] })
  }
  const sites = [...bySite.keys()]
  await saveSetting(db, generatedSetting, { settings, sites })
  return sites
}

/** Generates each site's files, and imports them as a user would. */
export async function createSites(
  context: Context,
  { outPath, patients, effect, seed }: DemoSettings,
): Promise<DemoSite[]> {
  const template = demoTemplate
  const count = patients ?? (await context.run('demo.usualSize', { template }))
  const dataPath = join(outPath, 'synthetic-data')
  const sites: DemoSite[] = []
  for (const name of await generateSites(
    context,
    { template, patients: count, effect, seed },
    dataPath,
  )) {
    const pathOf = (file: SiteFile): string => join(dataPath, name, siteFiles[file])
    const images = await importTable(
      context,
      tableImport.parse({ path: pathOf('manifest'), cohort: name, labels: 'brats' }),
    )
    await importTable(context, tableImport.parse({ path: pathOf('clinical'), cohort: name }))
    sites.push({
      cohort: images.cohort,
      pathOf,
      patients: images.patients.length,
      exams: images.exams.length,
    })
  }
  return sites
}
