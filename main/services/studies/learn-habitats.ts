import type { PreparedExam } from '../../contract/preprocessing'
import type { PlannedExam } from '../../contract/run'
import type { Recipe } from '../../contract/study'
import type { Context } from '../context'
import type { CaseResult } from '../each-case'
import { examFiles } from './measure-exam'

/**
 * Learns the habitats' clusters from these exams' voxels, and adds them to the recipe. The outcome
 * is not used.
 */
export async function withLearnedHabitats(
  context: Context,
  recipe: Recipe,
  exams: readonly CaseResult<PlannedExam, PreparedExam>[],
): Promise<Recipe> {
  const { volumePath } = context.workspace()
  const files = exams.flatMap(({ case: exam, value }) =>
    value ? examFiles(exam, value, volumePath) : [],
  )
  if (files.length === 0) return recipe
  let done = 0
  const samples = await Promise.all(
    files.map(async (file) => {
      const sample = await context.run('studies.sampleHabitats', { ...file, recipe })
      context.progress('Learning habitats', ++done, files.length)
      return sample
    }),
  )
  return context.run('studies.learnHabitats', { recipe, samples })
}
