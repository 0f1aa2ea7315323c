import { levelNames } from '../../learning/levels'
import type { Resampling } from '../inference/resampling'
import type { Plan } from '../plan'
import { clinicalVariables } from '../reference/variables'
import { scoresByGroup } from '../scoring/groups'
import type { Block } from '../splitting/samples'
import type { GroupedScores } from '../result-parts'

/** Other categorical covariates are shown too, up to this many and with up to this many levels. */
const [mostUnasked, mostUnaskedLevels] = [4, 6]

/** The whole cohort's held-out predictions within each subgroup, and within the levels of categorical covariates. */
export function groupsOf(
  { data, samples, settings }: Plan,
  blocks: readonly Block[],
  resampling: Resampling,
): GroupedScores[] {
  const asked = (data.variables ?? []).filter(({ name }) => settings.subgroups.includes(name))
  const unasked = clinicalVariables(data)
    .filter(({ name, levels, values }) => {
      const count = new Set(values.filter(Number.isFinite)).size
      // A numeric covariate with two values, such as 0 and 1, is a category too.
      return (
        !settings.subgroups.includes(name) && count > 1 && count <= (levels ? mostUnaskedLevels : 2)
      )
    })
    .slice(0, mostUnasked)
    .map((column) => ({ name: column.name, values: levelNames(column) }))
  return [...asked, ...unasked].map(({ name, values }) => ({
    variable: name,
    groups: scoresByGroup(
      blocks,
      samples.rows.map(([row]) => values[row]),
      resampling,
      settings.horizonsDays,
    ),
  }))
}
