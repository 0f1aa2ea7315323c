// Times every step, selector and learner on a wide and a tall synthetic table, in CPU seconds.
// Arguments choose rows: npx tsx test/bench/shapes/learning.ts boosting lda
import { InputError } from '../../../main/engine/input-error'
import { learners } from '../../../main/engine/learning/learners'
import { selectors } from '../../../main/engine/learning/selectors'
import { steps } from '../../../main/engine/learning/steps'
import { fit, syntheticDataset } from '../../support/learning'
import { secondsOf } from '../cpu-time'
import { printHeader, printRow } from '../markdown'

const shapes = [
  { rows: 200, features: 20_000 },
  { rows: 5000, features: 100 },
]
const required = { intersection: { of: [{ use: 't-test' }, { use: 'lasso' }] } }
const choice = (id: string) => ({ use: id, ...required[id] })
/** The quickest learners, so that the time is the step's or the selector's. */
const after = { classes: { use: 'naive-bayes' }, survival: { use: 'coxnet' } }

const row = ({ id, outcomes: [kind] }, settings, name = `\`${id}\``) => ({
  id,
  name,
  kind,
  settings: { learner: after[kind], ...settings },
})
const svm = (name: string, params, settings = {}) =>
  row(
    { id: 'svm', outcomes: ['classes'] },
    { ...settings, learner: { use: 'svm', ...params } },
    `\`svm\`, ${name}`,
  )

const rows = [
  ...steps.map((step) => row(step, { steps: [choice(step.id)] })),
  ...selectors.map((selector) => row(selector, { selectors: [choice(selector.id)] })),
  ...learners.map((learner) => row(learner, { learner: choice(learner.id) })),
  svm('`rbf`', { kernel: 'rbf' }),
  svm('cost 1,000,000', { cost: 1e6 }),
  svm('unscaled', {}, { steps: [{ use: 'scale', method: 'none' }] }),
]

async function timeFit(data, settings) {
  try {
    return (await secondsOf(() => fit(data, settings))).toFixed(2)
  } catch (error) {
    if (error instanceof InputError) return 'refused'
    throw error
  }
}

const tables = {}
const tablesFor = (kind: string) =>
  (tables[kind] ??= shapes.map((shape) =>
    syntheticDataset(kind === 'classes' ? 2 : 0, { ...shape, effect: 0.7 }),
  ))

const asked = process.argv.slice(2)
const count = (value: number) => value.toLocaleString('en')
printHeader(
  'entry',
  ...shapes.map(({ rows, features }) => `${count(rows)} rows × ${count(features)} features`),
)
for (const { id, name, kind, settings } of rows) {
  if (asked.length > 0 && !asked.includes(id)) continue
  const cells = []
  for (const data of tablesFor(kind)) cells.push(await timeFit(data, settings))
  printRow(name, ...cells)
}
