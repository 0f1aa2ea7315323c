import type { ReactNode } from 'react'
import { OptionalSelect, optionsOf, CommitOnBlurField } from '../../components/controls/choices'
import { Disclosure } from '../../components/layout/disclosure'
import { Checkbox } from '../../components/controls/fields'
import { counted } from '../../components/data/format'
import { valuesOf } from '../cohort/values-of'
import { levelOf, type Levels, levelsIn, moved, withLevels } from './level-edits'
import type { SectionProps } from './section'

/** A variable of numbers with more values than this is a measurement, and is not offered as categories. */
const maxCodes = 12
const maxRows = 50

interface TableProps {
  readonly levels: Levels
  readonly counts: readonly [value: string, patients: number][]
  readonly onChange: (levels: Levels) => void
}

function LevelTable({ levels, counts, onChange }: TableProps): ReactNode {
  const values = counts.map(([value]) => value)
  const names = [...new Set(values.flatMap((value) => levelOf(levels, value) ?? []))]
  return (
    <>
      <p className="field-help">
        Give several values the same level to merge them. Patients with a missing value form a level
        of their own.
      </p>
      <table className="table wide study-levels">
        <thead>
          <tr>
            <th>Value</th>
            <th className="number">Patients</th>
            <th>Level</th>
            <th>Counts as missing</th>
          </tr>
        </thead>
        <tbody>
          {counts.slice(0, maxRows).map(([value, patients]) => {
            const level = levelOf(levels, value)
            const move = (to: string | null): void => onChange(moved(levels, values, value, to))
            return (
              <tr key={value}>
                <td>{value}</td>
                <td className="number">{patients}</td>
                <td>
                  {level !== null && (
                    <CommitOnBlurField
                      key={level}
                      label={`Level of ${value}`}
                      hideLabel
                      value={level}
                      onChange={(text) => move(text ?? value)}
                    />
                  )}
                </td>
                <td>
                  <Checkbox
                    aria-label={`${value} counts as missing`}
                    isSelected={level === null}
                    onChange={(isMissing) => move(isMissing ? null : value)}
                  />
                </td>
              </tr>
            )
          })}
        </tbody>
      </table>
      <OptionalSelect
        label="Reference level"
        none="The commonest"
        help="The other levels are compared with this one."
        options={optionsOf(names)}
        value={levels.reference === undefined ? undefined : String(levels.reference)}
        onChange={(reference) => onChange({ ...levels, reference })}
      />
    </>
  )
}

function summaryOf(levels: Levels, values: readonly string[]): string {
  const count = new Set(values.flatMap((value) => levelOf(levels, value) ?? [])).size
  return `${counted(count, 'level')}, against ${levels.reference ?? 'the commonest'}`
}

/** The levels of one clinical variable. A measurement has none, and shows nothing. */
export function VariableLevels({
  study,
  listing,
  onChange,
  variable,
}: SectionProps & { variable: string }): ReactNode {
  const counts = valuesOf(listing, variable)
  const chosen = levelsIn(study, variable)
  const isCategory = listing.variables.some(
    ({ name, type }) => name === variable && type === 'category',
  )
  const areCodes = counts.length <= maxCodes && counts.some(([, patients]) => patients > 1)
  if (!chosen && !isCategory && !areCodes) return null
  const untouched: Levels = { variable, merge: [], missing: [] }
  const levels = chosen ?? (isCategory ? untouched : undefined)
  const change = (changed: Levels | undefined): void =>
    onChange(withLevels(study, variable, changed))
  return (
    <Disclosure
      title={`Levels of ${variable}`}
      holds={['analysis.levels']}
      summary={
        levels
          ? summaryOf(
              levels,
              counts.map(([value]) => value),
            )
          : 'taken as a number'
      }
    >
      {!isCategory && (
        <Checkbox
          isSelected={levels !== undefined}
          onChange={(isOn) => change(isOn ? untouched : undefined)}
        >
          Take its values as categories
        </Checkbox>
      )}
      {levels && <LevelTable levels={levels} counts={counts} onChange={change} />}
    </Disclosure>
  )
}
