import type { Series, Vec3 } from '../../engine/image/volume'

/** What can be said of an image without reading its voxels. */
export interface ImageHeader {
  readonly size: Vec3
  readonly frameCount: number
}

export interface ImageFile extends Series {
  /** NRRD's key-value pairs, in which 3D Slicer describes segments. */
  readonly pairs?: ReadonlyMap<string, string>
}
