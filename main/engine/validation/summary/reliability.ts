import type { Column } from '../../learning/dataset'
import { usableReplicates } from '../../learning/steps/robustness'
import {
  fewestRowsForIcc,
  type IccForm,
  intraclassCorrelation,
  intraclassInterval,
  meanSquaresOf,
} from '../../statistics/intraclass-correlation'
import type { Estimate } from '../scoring/scores'
import type { Reliability } from '../result-parts'

interface Replicated {
  readonly columns: readonly Column[]
  readonly patients: readonly string[]
  readonly replicates?: readonly (readonly Column[])[]
}

function featureReliability(
  name: string,
  readings: readonly Float64Array[],
  byRow: readonly string[],
): Reliability['features'][number] {
  const squares = meanSquaresOf(readings)
  const patients = new Set(Array.from(squares.rows, (row) => byRow[row])).size
  const estimate = (form: IccForm): Estimate | null => {
    const value = intraclassCorrelation(squares, form)
    if (patients < fewestRowsForIcc || !Number.isFinite(value)) return null
    const { low, high } = intraclassInterval(squares, form, patients)
    return Number.isFinite(low + high) ? { value, low, high } : null
  }
  return { name, patients, agreement: estimate('agreement'), consistency: estimate('consistency') }
}

/** The first `readerReplicates` of the replicates are other readers' masks, and the rest are perturbed ones. */
export function reliabilityOf(
  { columns, patients, replicates = [] }: Replicated,
  readerReplicates = 0,
): Reliability[] {
  const sources = [
    ['readers', replicates.slice(0, readerReplicates)],
    ['perturbed masks', replicates.slice(readerReplicates)],
  ] as const
  return sources.flatMap(([source, all]) => {
    const usable = usableReplicates(all)
    const features = columns.flatMap(({ name, role, values, levels }) => {
      const others = usable.flatMap((replicate) => replicate.get(name)?.values ?? [])
      if (role === 'covariate' || levels || others.length === 0) return []
      return featureReliability(name, [values, ...others], patients)
    })
    return features.length > 0 ? { source, masks: usable.length + 1, features } : []
  })
}
