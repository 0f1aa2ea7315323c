import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import { message, type Note, someOf } from '../../contract/messages'
import type { Comparators } from '../../engine/model/external-comparison'
import type { Characteristic } from '../../engine/model/external-validation'
import { inputsOf } from '../../engine/model/inputs'
import { referenceName, variablesOf } from '../../engine/model/reference'
import { mostSubgroups } from '../../engine/validation/check'
import { featureScores, typicalValues } from '../../engine/validation/fitting/feature-scores'
import type { ScoreRatio } from '../../engine/validation/result-parts'
import { scoreRatios } from '../../engine/validation/inference/score-ratios'
import { volumeName } from '../../engine/validation/reference/variables'
import { mapColumn } from '../../formats/model/columns'
import type { ModelFile } from '../../formats/model/schema'
import { findColumn, requireColumn } from '../../formats/table'
import type { Cases } from './cases'
import { KnownVariables } from './known-variables'
import type { ScoredCases } from './scored-cases'

const withoutReference =
  'This model file is from an earlier release, and does not hold its reference model, so the model cannot be compared with the clinical variables or the volume here. Train it again to get a file that does.'

export interface BaselineData {
  readonly comparators: Comparators
  readonly characteristics: readonly Characteristic[]
  readonly acquisition: readonly Characteristic[]
  readonly scoreRatios: readonly ScoreRatio[]
  readonly warnings: readonly Note[]
}

/**
 * The baseline models' predictions for the scored patients, with those patients' subgroups and
 * characteristics.
 */
export function readBaselines(
  file: ModelFile,
  cases: Cases,
  chosen: ScoredCases,
  settings: Validating,
): BaselineData {
  const { reference, training, performance, rows } = file
  const { table, model } = cases
  const site = settings.site
    ? requireColumn(table, settings.site)
    : findColumn(table, rows.site ?? 'site', 'site')
  const known = new KnownVariables(file, cases, chosen, site)

  const absent = new Set<string>()
  const baselines = (reference?.baselines ?? []).flatMap((own) => known.predict(own, absent) ?? [])
  const fitted = reference?.baselines.find(({ name }) => name === referenceName)
  // A version 1 file lists its baseline models, but does not contain them.
  const lacksBaselines = !reference && performance.baselines.length > 1
  const warnings: Note[] = lacksBaselines ? [withoutReference] : []
  if (absent.size > 0) {
    warnings.push(
      message(
        `The reference model reads ${someOf([...absent])}, which these data lack, so the model was not compared with it.`,
        mapColumn([...absent][0]),
      ),
    )
  }

  const subgroups = settings.subgroups.map((asked) => {
    const column = requireColumn(table, asked)
    const values = known.categories(column)
    const count = new Set(values.filter((value) => value !== null)).size
    if (count <= mostSubgroups) return { name: column.name, values }
    throw new InputError(
      `"${column.name}" has ${count} values, and subgroups can have at most ${mostSubgroups}.`,
      {
        action: 'Group its values first, or choose another column',
        setting: 'subgroups',
      },
    )
  })

  const inputs = inputsOf(model)
  const clinical =
    reference?.characteristics ?? training.inputs.filter((_, j) => inputs[j].role === 'covariate')
  const isClinical = (name: string): boolean =>
    name !== volumeName && clinical.some((own) => own.name === name)
  const others = subgroups.filter(({ name }) => !isClinical(name))
  const scores = featureScores(
    model,
    cases.predictors,
    chosen.scored.map((n) => cases.usable[n].places),
    typicalValues(
      cases.predictors.columns.filter(({ name, role }) => role === 'covariate' || isClinical(name)),
    ),
  )
  return {
    comparators: {
      baselines,
      variables:
        lacksBaselines || absent.size > 0
          ? null
          : fitted
            ? variablesOf(fitted).map(({ name }) => name)
            : [],
      usesImages: inputs.some((input) => input.role === 'feature' && !isClinical(input.name)),
      sites: site && known.categories(site).map((own) => own ?? 'unknown'),
      subgroups,
    },
    characteristics: [
      ...clinical.map((own) => known.summary(own.name, own)),
      ...others.map(({ name }) => known.summary(name, null)),
    ],
    acquisition: (reference?.acquisition ?? []).map((own) => known.summary(own.name, own)),
    scoreRatios: scoreRatios(
      chosen.samples,
      scores,
      known.adjustment(clinical.filter(({ name }) => name !== volumeName)),
    ),
    warnings,
  }
}
