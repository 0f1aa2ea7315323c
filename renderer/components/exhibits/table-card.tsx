import type { ReactNode } from 'react'
import { Link } from 'react-aria-components'
import { cellText, isFeatureCell, type Table } from '../../../main/report/figures/tables/table'
import { FeatureName } from '../data/feature-name'
import { ExhibitCard } from './exhibit-card'

interface TableCardProps {
  readonly table: Table
  readonly save?: (outPath: string) => Promise<unknown>
  /**
   * The action for a click on a row's first cell, if that cell names something that can be opened.
   */
  readonly openerOf?: (text: string) => (() => void) | undefined
}

export function TableCard({ table, save, openerOf }: TableCardProps): ReactNode {
  const { title, columns, rows, footnote } = table
  const classOf = (at: number): string | undefined =>
    columns[at][1] === 'text' ? undefined : 'number'
  return (
    <ExhibitCard exhibit={table} extensions={['csv', 'xlsx']} save={save} wide>
      <div className="exhibit-table" role="group" aria-label={title} tabIndex={0}>
        <table className="table">
          <thead>
            <tr>
              {columns.map(([name], at) => (
                <th key={at} className={classOf(at)}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={place}>
                {row.map((cell, at) => {
                  const text = cellText(cell, columns[at][1])
                  const open = at === 0 && typeof cell === 'string' && openerOf?.(text)
                  return (
                    <td key={at} className={classOf(at)}>
                      {isFeatureCell(cell) ? (
                        <FeatureName {...cell} />
                      ) : open ? (
                        <Link onPress={open}>{text}</Link>
                      ) : (
                        text
                      )}
                    </td>
                  )
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {footnote?.split('\n').map((line) => (
        <p key={line} className="selectable">
          {line}
        </p>
      ))}
    </ExhibitCard>
  )
}
