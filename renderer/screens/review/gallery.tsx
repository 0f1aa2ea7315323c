import { useVirtualizer } from '@tanstack/react-virtual'
import { TriangleAlert } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import type { ReviewRow } from '../../../main/contract/viewing'
import { Badge } from '../../components/data/badge'
import { millilitres } from '../../components/data/format'
import { Thumbnail } from '../../components/data/thumbnail'
import { badgeOf, isFlagged } from './verdicts'

interface GalleryProps {
  readonly rows: readonly ReviewRow[]
  readonly sequence: string
  readonly place: number
  readonly onChoose: (place: number) => void
  readonly onOpen: () => void
}

const gap = 12
const narrowestCard = 190
const captionHeight = 50

function Card({ row, sequence }: { row: ReviewRow; sequence: string }): ReactNode {
  const badge = badgeOf(row)
  return (
    <>
      <Thumbnail row={row} sequence={sequence} />
      <div className="card-caption">
        <strong className="truncate">{row.subject}</strong>
        <div className="row tight">
          {isFlagged(row) && (
            <TriangleAlert size={13} color="var(--warning)" role="img" aria-label="Flagged" />
          )}
          <span className="muted number grow truncate">
            {row.tumourMm3 > 0 ? millilitres(row.tumourMm3) : 'No labels'}
          </span>
          {badge && <Badge tone={badge[0]}>{badge[1]}</Badge>}
        </div>
      </div>
    </>
  )
}

/** Only the rows of cards in sight are drawn, so a cohort may be of any size. */
export function Gallery({ rows, sequence, place, onChoose, onOpen }: GalleryProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(900)
  useLayoutEffect(() => {
    const gallery = ref.current as HTMLDivElement
    const observer = new ResizeObserver(
      () => gallery.clientWidth > 0 && setWidth(gallery.clientWidth - gap),
    )
    observer.observe(gallery)
    gallery.focus()
    return () => observer.disconnect()
  }, [])
  const columns = Math.max(1, Math.floor(width / (narrowestCard + gap)))
  const pitch = Math.floor(width / columns)
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing here is memoised.
  const virtualizer = useVirtualizer({
    count: Math.ceil(rows.length / columns),
    getScrollElement: () => ref.current,
    estimateSize: () => pitch + captionHeight,
    paddingEnd: gap,
    scrollPaddingEnd: gap,
  })
  useEffect(() => virtualizer.measure(), [virtualizer, pitch])
  useEffect(
    () => virtualizer.scrollToIndex(Math.floor(place / columns)),
    [virtualizer, place, columns],
  )

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Partial<Record<string, number>> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -Infinity,
      End: Infinity,
    }
    const step = steps[event.key]
    if (event.key === 'Enter') onOpen()
    else if (step) onChoose(Math.min(Math.max(place + step, 0), rows.length - 1))
    else return
    event.preventDefault()
  }

  const cards = virtualizer.getVirtualItems().flatMap(({ index, start }) =>
    rows.slice(index * columns, (index + 1) * columns).map((row, column) => ({
      row,
      at: index * columns + column,
      left: gap + column * pitch,
      top: gap + start,
    })),
  )
  return (
    <div
      ref={ref}
      className="gallery"
      role="listbox"
      aria-label="Exams, worst first"
      aria-activedescendant={cards.some(({ at }) => at === place) ? `card-${place}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: virtualizer.getTotalSize() }} />
      {cards.map(({ row, at, left, top }) => (
        <div
          key={row.examId}
          id={`card-${at}`}
          className={`card ${row.verdict ?? ''}`}
          style={{ left, top, width: pitch - gap }}
          role="option"
          aria-selected={at === place}
          aria-posinset={at + 1}
          aria-setsize={rows.length}
          onClick={() => onChoose(at)}
          onDoubleClick={onOpen}
        >
          <Card row={row} sequence={sequence} />
        </div>
      ))}
    </div>
  )
}
