import { range } from '../../main/engine/learning/vectors'
import { Random } from '../../main/engine/statistics/random'

/** Synthetic noise in which each person has `sizes[person]` rows, whose correlation is `alike`. */
export function visitsOfPeople(sizes: number[], features: number, alike: number, seed: number) {
  const random = new Random(seed)
  const who: number[] = sizes.flatMap((size, person) => Array(size).fill(person))
  const columns = range(features).map((j) => {
    const own = sizes.map(() => Math.sqrt(alike) * random.normal())
    const values = Float64Array.from(
      who,
      (person) => own[person] + Math.sqrt(1 - alike) * random.normal(),
    )
    return { name: `x${j}`, role: 'feature' as const, values }
  })
  return { who, columns }
}
