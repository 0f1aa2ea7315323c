import type { JobInput, JobOutput } from '../../contract/jobs'
import { sceneOf } from '../../engine/regions/derive'
import {
  learnClusters,
  sampleHabitat,
  unlearnedHabitats,
  withClusters,
} from '../../engine/regions/habitat'
import { Random } from '../../engine/statistics/random'
import { readExam } from './read-exam'

export async function sampleHabitats({
  recipe,
  ...files
}: JobInput<'studies.sampleHabitats'>): Promise<JobOutput<'studies.sampleHabitats'>> {
  const { anatomy } = await readExam(recipe, files)
  const scene = sceneOf(recipe.regions, anatomy, () => undefined)
  return unlearnedHabitats(recipe.regions).map((definition) => sampleHabitat(scene, definition))
}

export function learnHabitats({
  recipe,
  samples,
}: JobInput<'studies.learnHabitats'>): JobOutput<'studies.learnHabitats'> {
  const learned = unlearnedHabitats(recipe.regions).map(({ count }, n) =>
    learnClusters(
      samples.flatMap((own) => own[n]),
      count,
      new Random('habitats'),
    ),
  )
  return { ...recipe, regions: withClusters(recipe.regions, learned) }
}
