import { stat } from 'node:fs/promises'
import { type Command, InvalidArgumentError } from 'commander'
import type { Invoke } from '../contract/api'
import type { Template } from '../contract/api/studies'
import { changeOutcome, outcomeNamed } from '../rules/change-outcome'
import { InputError } from '../contract/errors'
import type { LabelNaming } from '../rules/labels'
import type { Study } from '../contract/study'
import { absolutePath, commaList, type GlobalOptions } from './arguments'
import { namingOf } from './cohort-arguments'

export interface StudyOptions extends GlobalOptions {
  readonly outcome?: string
  readonly sequences?: string[]
  readonly map?: Study['sequenceNames']
  readonly labels?: LabelNaming
  readonly covariates?: string[]
  readonly audit?: boolean
  readonly segmenter?: string
  readonly reader?: string
}

export function addMapping(
  text: string,
  earlier: Study['sequenceNames'] = [],
): Study['sequenceNames'] {
  const pairs = commaList(text).map((pair) => pair.split('='))
  if (pairs.some(({ length }) => length !== 2)) {
    throw new InvalidArgumentError("Give the study's name and then the cohort's, as in t1ce=t1gd.")
  }
  return [...earlier, ...pairs.map(([study, cohort]) => ({ study, cohort }))]
}

/** The options that fit a study to a cohort without editing its file. */
export function addStudyOptions(command: Command): Command {
  return command
    .option(
      '--outcome <what>',
      'predict this instead: a variable, survival, survival:ENDPOINT or labels',
    )
    .option('--sequences <a,b>', "use these sequences instead of the study's", commaList)
    .option('--map <study=cohort>', 'what the cohort calls a sequence of the study', addMapping)
    .option(
      '--labels <naming>',
      'what unnamed labels mean: brats, brats-2023 or 1=NAME,2=NAME',
      namingOf,
    )
    .option('--covariates <a,b>', "use these clinical variables instead of the study's", commaList)
    .option(
      '--segmenter <id>',
      'segment exams that have no mask, with glioma or a segmenter of the workspace',
    )
    .option('--reader <name>', "measure this reader's masks instead of the main ones")
    .option('--audit', 'add the optimism audit')
}

export async function templateNamed(
  invoke: Invoke,
  name: string,
  sought = 'template',
): Promise<Template> {
  const templates = await invoke('studies.templates', {})
  const template = templates.find(({ id }) => id === name.toLowerCase())
  if (template) return template
  const ids = templates.map(({ id }) => id).join(', ')
  throw new InputError(`There is no ${sought} named "${name}". The templates are: ${ids}.`)
}

/** A study from its file or a template's name, as the options change it. */
export async function chosenStudy(
  invoke: Invoke,
  source: string,
  options: StudyOptions,
): Promise<Study> {
  const isFile = (await stat(source).catch(() => null))?.isFile()
  const read = isFile
    ? await invoke('studies.read', { path: absolutePath(source) })
    : (await templateNamed(invoke, source, 'study file or template')).study
  const study = options.outcome ? changeOutcome(read, outcomeNamed(options.outcome)) : read
  const {
    seed = study.seed,
    labels = study.labels,
    map = [],
    sequences,
    covariates,
    audit,
    segmenter,
    reader,
  } = options
  return {
    ...study,
    seed,
    labels,
    sequenceNames: [...map, ...study.sequenceNames],
    ...(sequences && { sequences, optionalSequences: [] }),
    ...(covariates && { covariates, optionalCovariates: [] }),
    ...(segmenter && { segmenter }),
    ...(reader && { reader }),
    ...(audit && { analysis: { ...study.analysis, audit } }),
  }
}
