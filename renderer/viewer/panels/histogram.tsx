import { type ReactNode, useMemo } from 'react'
import { histogramOf, type Range, usualWindow } from '../../../main/engine/editing/appearance'
import { figure } from '../../components/data/format'
import { Slider } from '../../components/controls/slider'
import { regionColour } from '../drawing/colour-scale'
import type { Picture } from '../picture'

const bins = 64

interface HistogramProps {
  readonly picture: Picture
  readonly range: Range
  readonly onChange: (range: Range) => void
}

/** A scan's values, with those in a range marked, and a slider for each end. The far ends mean "any". */
export function Histogram({ picture, range, onChange }: HistogramProps): ReactNode {
  const { voxels } = picture.volume
  const [low, high] = usualWindow(picture.scan.range)
  const counts = useMemo(() => histogramOf(voxels, [low, high], bins), [voxels, low, high])
  // A lesion has few voxels, and would not show on a linear scale.
  const heightOf = (count: number): number => Math.log1p(count) / Math.log1p(Math.max(1, ...counts))
  const valueAt = (share: number): number => low + share * (high - low)
  const slider = (end: number, label: string): ReactNode => (
    <Slider
      label={label}
      text={Number.isFinite(range[end]) ? figure(range[end]) : 'any'}
      maxValue={1}
      step={0.005}
      value={Math.min(Math.max((range[end] - low) / (high - low), 0), 1)}
      onChange={(share) => {
        const value = share === end ? [-Infinity, Infinity][end] : valueAt(share)
        onChange(end === 0 ? [value, range[1]] : [range[0], value])
      }}
    />
  )
  return (
    <>
      <svg
        className="histogram"
        viewBox={`0 0 ${bins} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Histogram of ${picture.name}`}
      >
        {counts.map((count, bin) => {
          const value = valueAt((bin + 0.5) / bins)
          const fill = value >= range[0] && value <= range[1] ? regionColour : 'var(--muted)'
          const height = heightOf(count)
          return <rect key={bin} x={bin} y={1 - height} width={0.85} height={height} fill={fill} />
        })}
      </svg>
      {slider(0, 'Lowest')}
      {slider(1, 'Highest')}
    </>
  )
}
