import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown, ArrowUp } from 'lucide-react'
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react'
import { ColumnResizer, fittingWidth, resized } from './column-widths'
import './data-table.css'
import { figure } from './format'

type Key = string | number

export interface Column<Row> {
  readonly title: string
  /**
   * In pixels. The first column is widened to fit its text, and spare room goes to columns with
   * `grows`.
   */
  readonly width: number
  readonly grows?: boolean
  readonly numeric?: boolean
  /**
   * The sort key, which is also shown unless there is a `cell`. Null is missing, and sorts last.
   */
  readonly value: (row: Row) => string | number | null
  readonly cell?: (row: Row) => ReactNode
}

interface DataTableProps<Row, Id> {
  readonly label: string
  readonly columns: readonly Column<Row>[]
  readonly rows: readonly Row[]
  readonly idOf: (row: Row) => Id
  /** The last is the current row. */
  readonly selected: readonly Id[]
  readonly onSelect: (ids: Id[]) => void
  /** Lets Shift, Ctrl and Ctrl+A select several rows. */
  readonly multiple?: boolean
  /** On Enter or a double click; with `opensOnClick`, on one click. */
  readonly onOpen?: (row: Row, inOrder: readonly Row[]) => void
  readonly opensOnClick?: boolean
}

const rowHeight = 30
const collator = new Intl.Collator('en', { numeric: true })

function sortedBy<Row>(rows: readonly Row[], { value }: Column<Row>, sign: number): Row[] {
  return rows
    .map((row) => ({ row, key: value(row) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null)
      return (
        sign *
        (typeof a === 'number' && typeof b === 'number'
          ? a - b
          : collator.compare(String(a), String(b)))
      )
    })
    .map(({ row }) => row)
}

function Cells<Row>({ row, columns }: { row: Row; columns: readonly Column<Row>[] }): ReactNode {
  // Memoised, so that scrolling builds only the rows that come into view.
  return useMemo(
    () =>
      columns.map(({ value, cell, numeric }, place) => {
        const plain = value(row)
        const text = typeof plain === 'string' ? plain : figure(plain)
        return (
          <div
            key={place}
            role="gridcell"
            className={numeric ? 'numeric' : undefined}
            title={typeof plain === 'string' ? plain : undefined}
          >
            {cell ? cell(row) : plain === null ? <span className="muted">{text}</span> : text}
          </div>
        )
      }),
    [row, columns],
  )
}

/** A sortable table that builds only the rows in view. */
export function DataTable<Row, Id extends Key>(props: DataTableProps<Row, Id>): ReactNode {
  const {
    label,
    columns,
    rows: unsorted,
    idOf,
    selected,
    onSelect,
    multiple,
    onOpen,
    opensOnClick,
  } = props
  const name = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const [sort, setSort] = useState({ place: -1, sign: 1 })
  const rows = useMemo(
    () => (sort.place in columns ? sortedBy(unsorted, columns[sort.place], sort.sign) : unsorted),
    [unsorted, columns, sort],
  )
  const [userWidths, setUserWidths] = useState<ReadonlyMap<string, number>>(new Map())
  const firstWidth = useMemo(
    () => fittingWidth(unsorted.map(columns[0].value)),
    [unsorted, columns],
  )
  const widths = columns.map(
    ({ title, width }, place) => userWidths.get(title) ?? Math.max(width, place ? 0 : firstWidth),
  )
  const resize = (title: string, width: number): void =>
    setUserWidths(new Map(userWidths).set(title, width))
  const chosen = useMemo(() => new Set(selected), [selected])
  const placeOf = (id: Id | undefined): number => rows.findIndex((row) => idOf(row) === id)
  const current = placeOf(selected.at(-1))
  // eslint-disable-next-line react-hooks/incompatible-library -- The React compiler is not in use.
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: rowHeight,
    scrollPaddingStart: rowHeight,
    overscan: 3,
  })
  const items = virtual.getVirtualItems()

  function choose(
    place: number,
    { shiftKey, ctrlKey, metaKey, type }: MouseEvent | KeyboardEvent,
  ): void {
    const id = idOf(rows[place])
    const anchor = placeOf(selected[0])
    if (multiple && shiftKey && anchor >= 0) {
      const range = rows.slice(Math.min(anchor, place), Math.max(anchor, place) + 1).map(idOf)
      onSelect(anchor > place ? range.reverse() : range)
    } else if (multiple && (ctrlKey || metaKey) && type === 'click') {
      onSelect(chosen.has(id) ? selected.filter((other) => other !== id) : [...selected, id])
    } else onSelect([id])
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || rows.length === 0) return
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 2
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    }[event.key]
    if (step) {
      const place = Math.max(0, Math.min(rows.length - 1, current + step))
      choose(place, event)
      virtual.scrollToIndex(place)
    } else if (event.key === 'Enter' && current >= 0) onOpen?.(rows[current], rows)
    else if (multiple && event.key === 'a' && (event.ctrlKey || event.metaKey))
      onSelect(rows.map(idOf))
    else return
    event.preventDefault()
  }

  const gridTemplateColumns = columns
    .map(({ title, grows }, place) =>
      grows && !userWidths.has(title) ? `minmax(${widths[place]}px, 1fr)` : `${widths[place]}px`,
    )
    .join(' ')
  const minWidth = widths.reduce((sum, width) => sum + width, 0)
  const Arrow = sort.sign > 0 ? ArrowUp : ArrowDown
  return (
    <div
      ref={scroller}
      className="data-table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-multiselectable={multiple}
      aria-activedescendant={
        items.some(({ index }) => index === current) ? `${name}-${current}` : undefined
      }
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: virtual.getTotalSize(), minWidth }}>
        <div role="row" className="data-header" aria-rowindex={1} style={{ gridTemplateColumns }}>
          {columns.map(({ title, numeric, value }, place) => (
            <div
              key={place}
              role="columnheader"
              className={numeric ? 'numeric' : undefined}
              aria-sort={
                sort.place !== place ? undefined : sort.sign > 0 ? 'ascending' : 'descending'
              }
            >
              <button
                title={title}
                onClick={() => setSort({ place, sign: sort.place === place ? -sort.sign : 1 })}
                aria-keyshortcuts="Shift+ArrowLeft Shift+ArrowRight"
                onKeyDown={({ key, shiftKey }) => {
                  const step = shiftKey && { ArrowLeft: -24, ArrowRight: 24 }[key]
                  if (step) resize(title, resized(widths[place], step))
                }}
              >
                <span className="truncate">{title}</span>
                {sort.place === place && <Arrow size={12} />}
              </button>
              <ColumnResizer
                onResize={(width) => resize(title, width)}
                onFit={() => resize(title, fittingWidth([title, ...rows.map(value)]))}
              />
            </div>
          ))}
        </div>
        {items.map(({ index, start }) => (
          <div
            key={idOf(rows[index])}
            id={`${name}-${index}`}
            role="row"
            aria-rowindex={index + 2}
            aria-selected={chosen.has(idOf(rows[index]))}
            style={{ gridTemplateColumns, top: start }}
            onClick={(event) => {
              choose(index, event)
              if (opensOnClick) onOpen?.(rows[index], rows)
            }}
            onDoubleClick={() => onOpen?.(rows[index], rows)}
          >
            <Cells row={rows[index]} columns={columns} />
          </div>
        ))}
      </div>
    </div>
  )
}
