import { InputError } from '../input-error'
import { Random } from '../statistics/random'
import { demoTemplate } from './demo-template'
import type { CohortSettings, SyntheticPatient } from './patient'
import { cohortDesigns, templatePatient } from './template-cohorts'
import { twoSitePatient, twoSitePatients } from './two-sites'

export const syntheticTemplates: readonly string[] = [demoTemplate, ...Object.keys(cohortDesigns)]

export function usualSize(template: string): number {
  if (!syntheticTemplates.includes(template)) {
    throw new InputError(
      `There is no demo for "${template}". Choose one of: ${syntheticTemplates.join(', ')}.`,
    )
  }
  return template === demoTemplate ? twoSitePatients : cohortDesigns[template].patients
}

export function syntheticPatient(settings: CohortSettings, index: number): SyntheticPatient {
  const { template, effect, seed } = settings
  const random = new Random(seed).fork(index).fork('patient')
  return template === demoTemplate
    ? twoSitePatient(settings, index, random)
    : templatePatient(cohortDesigns[template], index, effect, random)
}
