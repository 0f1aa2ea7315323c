import type { ReactNode } from 'react'
import type { ColumnPreview, ColumnUse, TableImport } from '../../../../main/contract/table-import'
import { Badge, type Tone } from '../../../components/data/badge'
import { CellSelect } from '../../../components/controls/choices'

const uses: Record<ColumnUse, [string, Tone]> = {
  id: ['Patient id', 'accent'],
  exam: ['Exam', 'accent'],
  reader: ['Reader', 'accent'],
  scan: ['Scan', 'accent'],
  mask: ['Tumour mask', 'accent'],
  brain: ['Brain mask', 'accent'],
  survival: ['Survival', 'success'],
  variable: ['Variable', 'success'],
  feature: ['Feature', 'success'],
  identifying: ['Left out: identifies', 'warning'],
  personal: ['Left out: may identify', 'warning'],
  date: ['Left out: a date', 'neutral'],
  skipped: ['Left out', 'neutral'],
}

const overrides = [
  { id: 'categories', label: 'category' },
  { id: 'numbers', label: 'number' },
  { id: 'keep', label: 'store it anyway' },
  { id: 'skip', label: 'leave out' },
] as const

const maxFeaturesShown = 20

interface TableColumnsProps {
  readonly columns: readonly ColumnPreview[]
  readonly settings: TableImport
  readonly onChange: (part: Partial<TableImport>) => void
}

export function TableColumns({ columns, settings, onChange }: TableColumnsProps): ReactNode {
  const unlisted = new Set(columns.filter(({ use }) => use === 'feature').slice(maxFeaturesShown))
  const override = (name: string, way: string): void =>
    onChange(
      Object.fromEntries(
        overrides.map(({ id }) => [
          id,
          [...settings[id].filter((other) => other !== name), ...(id === way ? [name] : [])],
        ]),
      ),
    )
  return (
    <table className="table import-columns">
      <thead>
        <tr>
          <th>Column</th>
          <th style={{ width: 150 }}>Becomes</th>
          <th style={{ width: 180 }}>Read as</th>
          <th style={{ width: 80 }} className="number">
            Missing
          </th>
          <th style={{ width: '28%' }}>Commonest values</th>
        </tr>
      </thead>
      <tbody>
        {columns
          .filter((column) => !unlisted.has(column))
          .map(({ name, type, use, missing, values }) => {
            const way = overrides.find(({ id }) => settings[id].includes(name))?.id ?? ''
            const commonest = values.map(([value, count]) => `${value} (${count})`).join(', ')
            return (
              <tr key={name} data-setting={use === 'personal' ? 'keep' : undefined}>
                <td className="whole">{name}</td>
                <td>
                  <Badge tone={uses[use][1]}>{uses[use][0]}</Badge>
                </td>
                <td>
                  {way || ['variable', 'feature', 'scan', 'personal'].includes(use) ? (
                    <CellSelect
                      label={`Read ${name} as`}
                      options={[
                        {
                          id: '',
                          label: way ? 'as found' : use === 'scan' ? 'paths' : `${type} (as found)`,
                        },
                        ...overrides.filter(({ id }) =>
                          id === 'keep'
                            ? use === 'personal' || way === id
                            : use !== 'scan' || id === 'skip',
                        ),
                      ]}
                      value={way}
                      onChange={(id) => override(name, id)}
                    />
                  ) : (
                    <span className="muted">{type}</span>
                  )}
                </td>
                <td className="number">{missing}</td>
                <td className="truncate muted" title={commonest}>
                  {commonest}
                </td>
              </tr>
            )
          })}
        {unlisted.size > 0 && (
          <tr>
            <td colSpan={5} className="muted">
              And {unlisted.size.toLocaleString('en-GB')} more features.
            </td>
          </tr>
        )}
      </tbody>
    </table>
  )
}
