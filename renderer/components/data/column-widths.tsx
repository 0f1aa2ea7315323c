import { type ReactNode, useRef } from 'react'

const narrowest = 48
const widestFit = 560
/** A cell's padding on both sides, and some to spare. */
const padding = 32

const measurer = document.createElement('canvas').getContext('2d')

/** The width in pixels at which none of these texts is cut short. */
export function fittingWidth(values: readonly unknown[]): number {
  const texts = values.filter((value) => typeof value === 'string')
  if (!measurer || texts.length === 0) return 0
  const { fontSize, fontFamily } = getComputedStyle(document.body)
  measurer.font = `${fontSize} ${fontFamily}`
  // In a table, every digit and hyphen is as wide as a zero.
  const widths = texts
    .sort((a, b) => b.length - a.length)
    .slice(0, 20)
    .map((text) => measurer.measureText(text.replace(/[\d\p{P}]/gu, '0')).width)
  return Math.min(widestFit, Math.ceil(Math.max(...widths)) + padding)
}

export const resized = (width: number, by: number): number => Math.max(narrowest, width + by)

interface ResizerProps {
  readonly onResize: (width: number) => void
  readonly onFit: () => void
}

/** The right edge of a column's heading, which is dragged to resize it or double-clicked to fit it. */
export function ColumnResizer({ onResize, onFit }: ResizerProps): ReactNode {
  const start = useRef({ x: 0, width: 0 })
  return (
    <span
      className="column-resizer"
      aria-hidden
      onPointerDown={({ currentTarget: edge, pointerId, clientX }) => {
        edge.setPointerCapture(pointerId)
        start.current = { x: clientX, width: edge.parentElement?.offsetWidth ?? 0 }
      }}
      onPointerMove={({ currentTarget: edge, pointerId, clientX }) => {
        if (edge.hasPointerCapture(pointerId))
          onResize(resized(start.current.width, clientX - start.current.x))
      }}
      onDoubleClick={onFit}
    />
  )
}
