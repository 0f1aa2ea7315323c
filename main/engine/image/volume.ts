export type Vec3 = readonly [number, number, number]

/** Row-major 3 x 3. */
export type Mat3 = readonly [number, number, number, number, number, number, number, number, number]

/** Where voxels lie in the world. World axes are DICOM's: +x left, +y posterior, +z superior. */
export interface Grid {
  readonly size: Vec3
  readonly spacingMm: Vec3
  /** The centre of voxel (0, 0, 0). */
  readonly originMm: Vec3
  /** Column j is the unit world direction of voxel axis j. */
  readonly direction: Mat3
}

export type Voxels =
  | Uint8Array
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array

/** Voxel (x, y, z) is `voxels[x + size[0] * (y + size[1] * z)]`. NaN marks a voxel with no value. */
export interface Volume<V extends Voxels = Voxels> {
  readonly grid: Grid
  readonly voxels: V
}

/** 1 inside, 0 outside. */
export type Mask = Volume<Uint8Array>

/** A dynamic series: volumes on one grid, in order of time. */
export interface Series {
  readonly grid: Grid
  readonly frames: readonly Voxels[]
  /** Null where the file does not say. */
  readonly secondsPerFrame: number | null
}

export interface Label {
  readonly value: number
  readonly name: string
  /** Index into `Segmentation.layers`. */
  readonly layer: number
  /** `#rrggbb`. */
  readonly colour?: string
}

/** Label maps on one grid. Overlapping segments are in different layers. */
export interface Segmentation {
  readonly grid: Grid
  readonly layers: readonly (Uint8Array | Uint16Array)[]
  readonly labels: readonly Label[]
}

export const identityDirection: Mat3 = [1, 0, 0, 0, 1, 0, 0, 0, 1]

export function voxelCount({ size }: Pick<Grid, 'size'>): number {
  return size[0] * size[1] * size[2]
}

export function voxelVolumeMm3({ spacingMm }: Grid): number {
  return spacingMm[0] * spacingMm[1] * spacingMm[2]
}

export function vec3(component: (axis: number) => number): Vec3 {
  return [component(0), component(1), component(2)]
}

/** Zeroed voxels of the same type as `like`. */
export function allocateLike<V extends Voxels>(like: V, length: number): V {
  return new (like.constructor as new (length: number) => V)(length)
}
