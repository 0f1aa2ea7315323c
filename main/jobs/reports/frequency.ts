import { groupBy } from '../../rules/group-by'
import type { JobInput } from '../../contract/jobs'
import type { TileRow } from '../../contract/report'
import type { PlannedCase, RunPlan } from '../../contract/run'
import { frequencyGrid } from '../../engine/atlas/locate'
import { crop } from '../../engine/image/box'
import { resample } from '../../engine/image/resample'
import { voxelCount } from '../../engine/image/volume'
import { median } from '../../engine/statistics/descriptive'
import { atlasVolume } from '../../formats/atlas'
import { frequencyRow } from '../../report/facts/tiles'
import { counted } from '../../report/figures/text'
import { readPlan, readResults } from './stored'

const maxGroups = 6

type Grouping = (item: PlannedCase) => string | null

/**
 * The ways to group patients: by class or by held-out risk if the run has an outcome, and by each
 * subgroup variable.
 */
async function groupingsOf(plan: RunPlan, folderPath: string): Promise<Grouping[]> {
  const byVariable = plan.analysis.subgroups.map((name): Grouping => {
    const place = plan.variables.findIndex((variable) => variable.name === name)
    return ({ values }) => (values[place] === null ? null : `${name} ${values[place]}`)
  })
  if (!plan.study.outcome) return byVariable
  const { cohort, validations } = await readResults(folderPath)
  const risks = validations[0].overall.outOfFold.scores.map((scores) => scores?.[0] ?? NaN)
  const middle = median(risks.filter(Number.isFinite))
  const groups = new Map(
    cohort.samples.map(({ id, label }, n) => {
      if (label !== undefined) return [id, cohort.classes[label]]
      return [id, Number.isNaN(risks[n]) ? null : risks[n] > middle ? 'Higher risk' : 'Lower risk']
    }),
  )
  return [({ name }) => groups.get(name) ?? null, ...byVariable]
}

/** Frequency maps: how often each region covers each point of the atlas, overall and by group. */
export async function frequencyRows({
  folderPath,
  footprints,
  resourcesPath,
}: JobInput<'reports.frequency'>): Promise<TileRow[]> {
  const plan = await readPlan(folderPath)
  const head = resample(await atlasVolume(resourcesPath, 'head'), frequencyGrid, 'linear')
  const groupings = await groupingsOf(plan, folderPath)
  const regions = new Set(footprints.flatMap((footprint) => Object.keys(footprint ?? {})))
  const maps = [...regions].flatMap((region) => {
    const footprintOf = ({ readings }: PlannedCase): readonly number[] | undefined =>
      footprints[readings[0].exam]?.[region]
    // Count each patient once, using their first exam that was registered to the atlas.
    const firsts = [
      ...groupBy(plan.cases.filter(footprintOf), ({ patient }) => patient).values(),
    ].map(([first]) => first)
    const groups = groupings
      .flatMap((groupOf) =>
        [...groupBy(firsts, groupOf)].sort(([a], [b]) => String(a).localeCompare(String(b), 'en')),
      )
      .filter(([name]) => name !== null)
    return [['All', firsts] as const, ...groups.slice(0, maxGroups)].map(([name, cases]) => {
      const voxels = new Float64Array(voxelCount(frequencyGrid))
      for (const edges of cases.map((item) => footprintOf(item) ?? [])) {
        for (let n = 0; n < edges.length; n += 2)
          for (let at = edges[n]; at < edges[n + 1]; at++) voxels[at] += 100 / cases.length
      }
      const heading = `${name}: ${region}, ${counted(cases.length, 'patient')}`
      return { heading, percents: { grid: frequencyGrid, voxels } }
    })
  })
  const most = Math.max(
    1,
    ...maps.map(({ percents }) => percents.voxels.reduce((a, b) => Math.max(a, b))),
  )
  const [width, height, depth] = frequencyGrid.size
  return maps.map(({ heading, percents }) => {
    const slices = Array.from({ length: depth }, (_, z) => {
      const box = { start: [0, 0, z], size: [width, height, 1] } as const
      return { image: crop(head, box), percents: crop(percents, box) }
    })
    return frequencyRow(heading, slices, most)
  })
}
