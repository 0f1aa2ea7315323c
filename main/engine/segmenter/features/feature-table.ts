/** Features are stored as int16, in steps of 1/1024. */
export const featureSteps = 1024

function stored(value: number): number {
  const scaled = value * featureSteps
  return scaled > 32_767 ? 32_767 : scaled < -32_767 ? -32_767 : scaled
}

/** A table of named features, with a row for each chosen voxel. */
export class FeatureTable {
  readonly columns = new Map<string, Int16Array>()

  /** No voxel may lie on a face of its grid. */
  constructor(readonly points: Int32Array) {}

  /** A map's values at the voxels. */
  read(map: Float32Array, points = this.points): Float32Array {
    const values = new Float32Array(points.length)
    for (let n = 0; n < points.length; n++) values[n] = map[points[n]]
    return values
  }

  /** Adds a map's values at the voxels, or at another voxel for each. */
  sample(name: string, map: Float32Array, points = this.points): void {
    const column = new Int16Array(points.length)
    for (let n = 0; n < points.length; n++) column[n] = stored(map[points[n]])
    this.columns.set(name, column)
  }

  /** Adds a value for each row, times a factor. */
  put(name: string, values: Float32Array, factor = 1): void {
    const column = new Int16Array(values.length)
    for (let n = 0; n < values.length; n++) column[n] = stored(factor * values[n])
    this.columns.set(name, column)
  }

  /** Adds the square roots of a map's values, which spreads out the small ones. */
  sampleRoot(name: string, map: Float32Array): void {
    const values = this.read(map)
    for (let n = 0; n < values.length; n++) values[n] = Math.sqrt(values[n])
    this.put(name, values)
  }

  add(name: string, valueOf: (row: number) => number): void {
    const column = new Int16Array(this.points.length)
    for (let n = 0; n < column.length; n++) column[n] = stored(valueOf(n))
    this.columns.set(name, column)
  }

  constant(name: string, value: number): void {
    this.columns.set(name, new Int16Array(this.points.length).fill(stored(value)))
  }
}
