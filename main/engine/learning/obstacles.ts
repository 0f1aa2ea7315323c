import { type Message, message, within } from '../message'
import { type Choice, entryOf } from '../table'
import { unsuitable } from './chosen'
import type { Learner, OutcomeKind, Selector, Step } from './entries'
import { learners } from './learners'
import type { Prospect } from './prospect'
import { selectors } from './selectors'
import type { PipelineSettings } from './settings'
import { steps } from './steps'

/** The table that has an entry. A selector may hold other selectors, or a learner. */
export function tableOf(use: string): readonly (Step | Selector | Learner)[] {
  return [steps, selectors].find((table) => table.some(({ id }) => id === use)) ?? learners
}

/** The choices in some settings, at any depth, each with its path. */
export function choicesIn(settings: unknown, path: string): [path: string, choice: Choice][] {
  if (typeof settings !== 'object' || settings === null) return []
  const inner = Object.entries(settings).flatMap(([key, own]) => choicesIn(own, `${path}.${key}`))
  return 'use' in settings ? [[path, settings as Choice], ...inner] : inner
}

/** Why a pipeline could not be fitted. A remedy that begins with a dot is a path in the pipeline. */
export function pipelineProblems(
  pipeline: PipelineSettings,
  kind: OutcomeKind,
  prospect: Prospect,
): Message[] {
  const narrows =
    pipeline.selectors.length > 0 || pipeline.steps.some(({ use }) => entryOf(steps, use).narrows)
  const late = narrows ? { ...prospect, columnCount: 0 } : prospect
  return (['steps', 'selectors', 'learner'] as const).flatMap((key) =>
    choicesIn(pipeline[key], `.${key}`).flatMap(([path, choice]) => {
      const table = tableOf(choice.use)
      const cause = unsuitable(table, choice.use, kind)
      if (cause) return message(cause, { action: 'Choose one of those', setting: path })
      const known = key === 'steps' ? prospect : late
      const obstacle = entryOf(table, choice.use).obstacle?.(known, choice)
      return obstacle ? within(path, obstacle) : []
    }),
  )
}
