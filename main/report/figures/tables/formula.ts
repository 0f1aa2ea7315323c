import type { Equation, Results, Term, WrittenModel } from '../../../contract/results'
import type { FeatureNamer } from '../feature-names'
import { formulasOf, type NamedFormula } from '../results/formulas'
import { listed, precise } from '../text'
import { featureCell, type Table, type TableCell, tableIfAny } from './table'

const section = 'features'
/** A longer equation is left to its table. */
const maxWritten = 14

/** A number, or a level of a category as `variable=level`, with its coefficient and what it adds if missing. */
type Line = readonly [id: string, coefficient: number, missing: number | null]

function linesOf(term: Term): Line[] {
  const { name, missing } = term
  if (!('levels' in term))
    return term.coefficient === 0 && missing === 0 ? [] : [[name, term.coefficient, missing]]
  const other: Line[] =
    term.other === missing ? [] : [[`${name}=any other level`, term.other, null]]
  return [
    ...term.levels.map((level, n): Line => [
      `${name}=${level.name}`,
      level.adds,
      n === 0 ? missing : null,
    ]),
    ...other,
  ]
}

function equationText({ intercept, terms }: Equation, nameOf: FeatureNamer): string {
  const lines = terms.flatMap(linesOf).filter(([, coefficient]) => coefficient !== 0)
  if (lines.length > maxWritten) return ''
  const products = lines.map(
    ([id, coefficient]) =>
      ` ${coefficient < 0 ? '−' : '+'} ${precise(Math.abs(coefficient))} × [${nameOf(id)}]`,
  )
  return `Score = ${precise(intercept)}${products.join('')}`
}

function readingOf({ link, equations }: WrittenModel): string {
  if (link === 'logistic')
    return `The probability of "${equations[0].class}" is 1 / (1 + exp(−score)).`
  return link === 'softmax'
    ? "A class's probability is exp(score), divided by the sum of that over all classes. With no single score, there is no nomogram."
    : 'The hazard ratio against an average patient is exp(score), and the table of baseline survival turns it into survival.'
}

/** The table of features has the original values, and the formula has the merged levels. */
function mergeNotes({ settings }: Results, { terms }: Equation): string[] {
  return settings.levels
    .filter(({ variable }) =>
      terms.some(({ name }) => name.toLowerCase() === variable.toLowerCase()),
    )
    .flatMap(({ variable, merge, missing }) =>
      [...merge, { name: 'missing', values: missing }]
        .filter(({ values }) => values.length > 0)
        .map(
          ({ name, values }) =>
            `For ${variable}, "${name}" includes ${listed(values.map(String))}.`,
        ),
    )
}

function termTable(results: Results, own: NamedFormula, nameOf: FeatureNamer): Table[] {
  const { id, name, formula, standing } = own
  const { equations, link } = formula
  const { cohort, signature } = results
  const shares = new Map(
    id === 'signature' ? signature?.features.map((each) => [each.name, each.share]) : [],
  )
  const rows = equations.flatMap(({ site, class: label, intercept, terms }): TableCell[][] => {
    const whose = [site, link === 'softmax' ? label : null]
    return [
      [...whose, 'intercept', intercept, null, null],
      ...terms
        .flatMap(linesOf)
        .map(([term, ...cells]) => [
          ...whose,
          featureCell(term, nameOf),
          ...cells,
          shares.get(term) ?? null,
        ]),
    ]
  })
  const written =
    (equations.length === 1 && equationText(equations[0], nameOf)) ||
    'A score is the intercept plus each value times its coefficient.'
  const notes = [
    readingOf(formula),
    'Values are in their own units, as measured.',
    equations[0].terms.some((term) => 'levels' in term) &&
      'A level counts as 1 for a patient who has it, and otherwise as 0. An unlisted level counts as missing, unless there is a row for "any other level".',
    ...mergeNotes(results, equations[0]),
    equations[0].site !== null &&
      'Each site has its own equation, which includes its ComBat adjustment.',
    cohort.rows > cohort.samples.length &&
      'The formula scores one row, and the rows of a sample then vote.',
    id === 'signature' && 'The coefficients are shrunk, and have no intervals.',
  ]
  return tableIfAny({
    id: id === 'signature' ? id : 'model-formula',
    title: `The formula of ${name}`,
    caption: standing,
    footnote: `${written}\n${notes.filter(Boolean).join(' ')}`,
    section,
    columns: [
      ['Site', 'text'],
      ['Class', 'text'],
      ['Term', 'text'],
      ['Coefficient', 'coefficient'],
      ['If missing, add instead', 'coefficient'],
      ['Folds that selected it', 'share'],
    ],
    rows,
    // Part of a formula is of no use, so only one of many pages is cut.
    printedRows: 200,
  })
}

function baselineTable({ id, name, formula }: NamedFormula): Table[] {
  return tableIfAny({
    id: `${id}-baseline`,
    title: `Baseline survival of ${name}`,
    caption:
      "For a score of 0, which is the mean of the training patients. A patient's probability of no event by a day is this value to the power of exp(score).",
    section,
    columns: [
      ['Day', 'number'],
      ['Baseline survival', 'coefficient'],
    ],
    rows: formula.baseline.map(({ day, survival }) => [day, survival]),
  })
}

export function formulaTables(results: Results, nameOf: FeatureNamer): Table[] {
  return formulasOf(results).flatMap((own) => [
    ...termTable(results, own, nameOf),
    ...baselineTable(own),
  ])
}
