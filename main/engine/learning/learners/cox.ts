import * as z from 'zod'
import { message } from '../../message'
import { sum } from '../../statistics/descriptive'
import { fitCox } from '../../survival/cox'
import { fitFiniteCox } from '../../survival/finite-cox'
import { learner } from '../entries'
import { proportionalHazards } from '../models/linear'
import { valuesOf } from '../training'
import { moments } from '../vectors'

const MAX_COLUMNS = 200

export const cox = learner({
  id: 'cox',
  doc: "Cox's proportional-hazards regression, with intervals for its hazard ratios. Use at most about one variable for every ten events. A weak prior shrinks a hazard ratio that rests on few events or would be infinite. With no more events than variables, a ridge penalty is used and there are no intervals.",
  outcomes: ['survival'],
  params: z.strictObject({
    ties: z
      .enum(['efron', 'breslow'])
      .default('efron')
      .describe('How events on one day are treated.'),
  }),
  obstacle({ columnCount }) {
    if (columnCount <= MAX_COLUMNS) return undefined
    return message(
      `"cox" takes at most ${MAX_COLUMNS} columns, and was given ${columnCount}. Put a selector before it.`,
      { action: 'Use a penalised Cox model instead', setting: '.use', value: 'coxnet' },
    )
  },
  fit(training, { ties }, { note }) {
    const { outcome, weights } = training
    const columns = valuesOf(training)
    const fit =
      columns.length < sum(outcome.events) && fitFiniteCox(columns, outcome, { ties, weights })
    if (fit && fit.converged) {
      if (fit.isShrunk.includes(true))
        note(
          'Some hazard ratios rest on few events or would be infinite, so a weak prior shrank them.',
        )
      const model = proportionalHazards(training, Array.from(fit.coefficients))
      if (new Set(training.patients).size < training.rowCount) {
        note('Hazard ratios have no intervals, because some patients have several rows.')
        return model
      }
      const standardErrors = Array.from(fit.standardErrors, (se) => (Number.isFinite(se) ? se : 0))
      return { ...model, standardErrors }
    }
    note('There are too few events for an unpenalised Cox model, so its hazard ratios were shrunk.')
    const ridge = columns.map((values) => moments(values).sd ** 2)
    const { coefficients } = fitCox(columns, outcome, { ties, weights, ridge })
    return proportionalHazards(training, Array.from(coefficients))
  },
})
