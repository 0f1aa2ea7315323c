import { groupBy } from '../../rules/group-by'
import type { DirectionCorrelation } from '../../contract/report'
import type { Column } from '../../engine/learning/dataset'
import { mean } from '../../engine/statistics/descriptive'
import { featureColumnsOf } from '../../engine/study/columns'
import type { Protocol } from '../../engine/study/protocol'
import { pairedCorrelation } from '../figures/browser'

/** The suffix of a per-direction feature name: anatomical letters, or an angle. */
const directionEnding = /^(.*)_((?:[RLAPIS]\d*)+|a\d+)$/
const maxFeatures = 120
const maxFigures = 3

export function directionCorrelations(
  protocol: Protocol,
  columns: readonly Column[],
): DirectionCorrelation[] {
  const valuesOf = new Map(columns.map(({ name, values }) => [name, values]))
  const directed = featureColumnsOf(protocol).flatMap(({ name, part, region, quantity, delta }) => {
    const [, stem, direction] = directionEnding.exec(quantity.name) ?? []
    const values = valuesOf.get(name)
    const measurement = part.choice.name ?? part.choice.use
    const feature = JSON.stringify([measurement, part.sequence, region, stem, delta?.list])
    return direction && values ? [{ measurement, feature, direction, values }] : []
  })
  const features = [...groupBy(directed, ({ feature }) => feature).values()].filter(
    ({ length }) => length > 1,
  )
  const alike = groupBy(features, (own) =>
    JSON.stringify([own[0].measurement, own.map(({ direction }) => direction)]),
  )
  return [...alike.values()].slice(0, maxFigures).map((all) => {
    const taken = all.filter((_, n) => n % Math.ceil(all.length / maxFeatures) === 0)
    const directions = all[0].map(({ direction }) => direction)
    const lower = directions.map((_, a) =>
      directions.slice(0, a + 1).map((_, b) => {
        const each = taken
          .map((own) => pairedCorrelation(own[a].values, own[b].values))
          .filter(Number.isFinite)
        return each.length > 0 ? mean(each) : null
      }),
    )
    return {
      name: `${all[0][0].measurement}, ${directions.length} directions`,
      directions: directions.map((direction) => direction.replace(/^a(\d+)$/, '$1°')),
      features: taken.length,
      correlations: directions.map((_, a) =>
        directions.map((_, b) => lower[Math.max(a, b)][Math.min(a, b)]),
      ),
    }
  })
}
