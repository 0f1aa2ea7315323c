import type { ReactNode } from 'react'
import { offsetOf } from '../../main/engine/editing/slices'
import { worldToIndex } from '../../main/engine/image/geometry'
import { type Grid, type Vec3, vec3, type Volume } from '../../main/engine/image/volume'
import { usePreferences } from '../app/preferences'
import { figure } from '../components/data/format'
import { useEditor } from './editing/editor'
import type { Picture } from './picture'
import type { Scene } from './scene'
import { useView } from './view'

/** The voxel under a point; null outside the grid. */
export function voxelAt(grid: Grid, pointMm: Vec3): Vec3 | null {
  const place = worldToIndex(grid, pointMm)
  const index = vec3((axis) => Math.round(place[axis]))
  return index.every((at, axis) => at >= 0 && at < grid.size[axis]) ? index : null
}

function valueAt({ grid, voxels }: Volume, pointMm: Vec3): number {
  const index = voxelAt(grid, pointMm)
  return index ? voxels[offsetOf(grid, index)] : NaN
}

/** What lies under the cursor. */
export function ReadOut({ scene }: { scene: Scene }): ReactNode {
  const { convention } = usePreferences()
  // Edits change voxels in place, so subscribe to the revision to update the label.
  useEditor(({ revision }) => revision)
  const { cursorMm, main, pictures, moving, overlays, segmentation } = scene
  const position = cursorMm.map(
    (mm, axis) => `${(mm < 0 ? 'RAI' : 'LPS')[axis]} ${Math.abs(mm).toFixed(1)}`,
  )
  const labels = segmentation?.labels.filter(
    ({ value, layer }) =>
      valueAt({ grid: segmentation.grid, voxels: segmentation.layers[layer] }, cursorMm) === value,
  )
  const areRegions = useView((view) => view.overlays?.kind === 'regions')
  const readingOf = (picture: Picture): string => {
    const value = valueAt(picture.volume, cursorMm)
    if (areRegions && overlays.includes(picture)) return value > 0 ? 'inside' : 'outside'
    return figure(value, 5)
  }
  return (
    <div className="read-out row number selectable" role="group" aria-label="Under the cursor">
      <span>{position.join('  ')} mm</span>
      <span className="muted">voxel {voxelAt(main.volume.grid, cursorMm)?.join(', ') ?? '–'}</span>
      {[...pictures, moving, ...overlays].map(
        (picture, place) =>
          picture && (
            <span key={place} className="truncate">
              <span className="muted">{picture.name}</span> {readingOf(picture)}
            </span>
          ),
      )}
      <strong className="grow truncate">{labels?.map(({ name }) => name).join(', ')}</strong>
      <span className="muted">
        {convention === 'radiological' ? 'Radiological' : 'Neurological'}: patient’s{' '}
        {convention === 'radiological' ? 'right' : 'left'} on the left
      </span>
    </div>
  )
}
