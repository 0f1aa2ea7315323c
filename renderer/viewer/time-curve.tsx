import type { ReactNode } from 'react'
import { offsetOf } from '../../main/engine/editing/slices'
import type { Vec3 } from '../../main/engine/image/volume'
import { figure } from '../components/data/format'
import { Slider } from '../components/controls/slider'
import type { Picture } from './picture'
import { voxelAt } from './read-out'
import { setView, useView } from './view'

/** The frames of a dynamic series, under the signal of the voxel at the cursor. */
export function TimeCurve({ picture, cursorMm }: { picture: Picture; cursorMm: Vec3 }): ReactNode {
  const { frames, secondsPerFrame } = picture.scan
  const { grid } = picture.volume
  const last = frames.length - 1
  const frame = Math.min(
    useView(({ frame }) => frame),
    last,
  )
  const index = voxelAt(grid, cursorMm)
  const curve = frames
    .map((voxels, at) => ({ at, value: index ? voxels[offsetOf(grid, index)] : NaN }))
    .filter(({ value }) => Number.isFinite(value))
  const values = curve.map(({ value }) => value)
  const [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [NaN, NaN]
  const points = curve.map(({ at, value }) => `${at},${(high - value) / (high - low || 1)}`)
  const time = secondsPerFrame ? `, ${(frame * secondsPerFrame).toFixed(1)} s` : ''
  return (
    <div className="time-curve">
      <div className="field-help number">
        <span>{figure(high)}</span>
        <span>{figure(low)}</span>
      </div>
      <svg
        viewBox={`0 -0.08 ${last} 1.16`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Signal at the cursor over time, from ${figure(low)} to ${figure(high)}`}
      >
        <line x1={frame} x2={frame} y1={-1} y2={2} stroke="var(--muted)" />
        <polyline points={points.join(' ')} fill="none" stroke="var(--accent)" strokeWidth={1.5} />
      </svg>
      <Slider
        label={`Frame of ${picture.name}`}
        text={`${frame + 1} of ${frames.length}${time}`}
        maxValue={last}
        value={frame}
        onChange={(chosen) => setView({ frame: chosen })}
      />
    </div>
  )
}
