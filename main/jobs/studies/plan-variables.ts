import type { Cohort, Variable } from '../../contract/cohort'
import { message, someOf } from '../../contract/messages'
import type { RunPlan } from '../../contract/run'
import type { Study } from '../../contract/study'
import { type Findings, variableNamed } from './findings'

/** These variables go in the report's cohort table, whether or not the study uses them. */
const alwaysDescribed = ['age', 'sex', 'gender']

export function resolveVariables(
  study: Study,
  { variables: held }: Cohort,
  outcomeVariable: string | null,
  { problems, notes }: Findings,
): Pick<RunPlan, 'variables' | 'covariates' | 'site' | 'volume'> & { subgroups: string[] } {
  const required = (name: string, role: string): Variable[] => {
    const variable = variableNamed(held, name)
    if (variable) return [variable]
    const names = someOf(held.map((other) => other.name))
    problems.push(
      `The cohort has no variable ${name} to be ${role}. Import it, or name one of: ${names}.`,
    )
    return []
  }
  const optional = (name: string, role: string): Variable[] => {
    const variable = variableNamed(held, name)
    if (!variable) notes.push(`The cohort has no variable ${name}, so that ${role} is left out.`)
    return variable && variable.name !== outcomeVariable ? [variable] : []
  }
  const covariates = [
    ...new Set([
      ...study.covariates.flatMap((name) => required(name, 'a covariate')),
      ...study.optionalCovariates.flatMap((name) => optional(name, 'covariate')),
    ]),
  ]
  for (const { name, type } of covariates) {
    if (name === outcomeVariable)
      problems.push(`${name} is the outcome, so it cannot be a covariate.`)
    else if (type === 'text') {
      problems.push(
        `${name} is free text, so it cannot be a covariate. Import it as numbers or as categories.`,
      )
    }
  }
  const site = study.site ? required(study.site, 'the site') : []
  const volume = study.volume ? required(study.volume, 'the tumour volume') : []
  for (const { name } of volume.filter(({ type }) => type !== 'number'))
    problems.push(
      message(`The volume ${name} must hold numbers.`, {
        action: 'Choose another',
        setting: 'volume',
      }),
    )
  const subgroups = study.analysis.subgroups.flatMap((name) =>
    optional(name, 'analysis of subgroups'),
  )
  const described = alwaysDescribed.flatMap((name) => variableNamed(held, name) ?? [])
  if (study.baselineVariable) required(study.baselineVariable, "the baseline's last frame")
  return {
    variables: [...new Set([...covariates, ...site, ...volume, ...subgroups, ...described])],
    covariates: covariates.map(({ name }) => name),
    site: site.at(0)?.name ?? null,
    volume: volume.at(0)?.name,
    subgroups: subgroups.map(({ name }) => name),
  }
}
