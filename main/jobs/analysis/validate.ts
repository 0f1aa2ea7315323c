import type { AnalysisJobs } from '../../contract/jobs/analysis'
import { analysisSettings } from '../../engine/validation/settings'
import { runUnit, unitsOf } from '../../engine/validation/units'
import type { Job } from '../job'
import { analysisOf } from './held-analysis'

export const defaults: Job<AnalysisJobs['analysis.defaults']> = () => analysisSettings.parse({})

export const plan: Job<AnalysisJobs['analysis.plan']> = async (input) =>
  unitsOf(await analysisOf(input))

export const unit: Job<AnalysisJobs['analysis.unit']> = async (input) =>
  runUnit(await analysisOf(input), input.unit)
