import type { Growth } from '../../engine/editing/grow'
import type { Surface } from '../../engine/editing/surface'
import type { CountedLabel } from '../../engine/image/labels'
import type { Plane } from '../../engine/image/orient'
import type { Grid, Label, Vec3 } from '../../engine/image/volume'
import type { RegionSettings } from '../../engine/regions/settings'
import type { Landmarks } from '../../engine/regions/definition'
import type { Versions } from '../../engine/table'
import type { OverlayItem, Packed, PackedScan } from '../viewing'

/** A stored segmentation, with the names and colours that the workspace gives its labels. */
export interface LabelledFile {
  readonly path: string
  readonly labels: readonly Label[]
}

interface Drawn {
  readonly packed: Packed
  readonly labels: readonly Label[]
}

interface OverlayRequest {
  readonly segmentation: LabelledFile
  readonly brainPath: string | null
  /** Each item is written in this folder, as `<key>.nrrd`. */
  readonly volumesPath: string
}

interface OverlayResult {
  readonly items: readonly OverlayItem[]
  readonly notes: readonly string[]
}

export interface ViewingJobs {
  'viewing.voxels': (input: { path: string }) => PackedScan
  'viewing.labels': (input: { path: string }) => Packed
  /** Writes a PNG of the slice with most labels. */
  'viewing.thumbnail': (input: {
    imagePath: string
    /** The image's grid after alignment with the labels. */
    placed: Grid
    segmentation?: LabelledFile
    plane: Plane
    sizePx: number
    outputPath: string
  }) => void
  /** Counts the small pieces of a mask that lie far from the rest. */
  'viewing.strayPieces': (input: { path: string }) => number
  'viewing.surfaces': (input: Drawn) => Surface[]
  'viewing.outline': (input: { path: string }) => Surface
  'viewing.regions': (
    input: OverlayRequest & {
      regions: RegionSettings
      landmarks: Landmarks
      /** The prepared scans whose values the regions read, by sequence. */
      scanPaths: Readonly<Record<string, string>>
      mirrorShiftMm?: Vec3
    },
  ) => OverlayResult
  'viewing.mapsVersions': (input: { features: unknown }) => Versions
  'viewing.maps': (
    input: OverlayRequest & { imagePath: string; features: unknown },
  ) => OverlayResult
  'viewing.grow': (
    input: Growth & { path: string; frame: number; placed: Grid; grid: Grid },
  ) => Packed
  'viewing.snake': (input: {
    path: string
    frame: number
    placed: Grid
    slice: Grid
    outlineMm: readonly Vec3[]
  }) => Vec3[]
  'viewing.writeLabels': (input: Drawn & { path: string }) => CountedLabel[]
}
