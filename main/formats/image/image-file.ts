import type { ImageGeometry } from '../../engine/image/mask-grid'
import type { Grid, Series, Vec3 } from '../../engine/image/volume'

/** What can be said of an image without reading its voxels. */
export interface ImageHeader {
  readonly size: Vec3
  readonly frameCount: number
  /** Absent for MetaImage, whose geometry ITK reads. */
  readonly grid?: Grid
  readonly pairs?: ImageFile['pairs']
}

export interface ImageFile extends Series, ImageGeometry {
  /** Notes for the user on how the file was read. */
  readonly notes?: readonly string[]
  /** The distance between neighbouring values, where they were stored as whole numbers with a slope. */
  readonly valueStep?: number
  /** NRRD's key-value pairs, in which 3D Slicer describes segments. */
  readonly pairs?: ReadonlyMap<string, string>
}
