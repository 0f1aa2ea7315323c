/** One side of a convex hull in a plane, fed with points in order of u (Andrew's monotone chain). */
export class Chain {
  /** The corners so far, as u and v in turn, up to `end`. */
  readonly corners: Float64Array
  end = 0

  /** `side` is 1 for the side of low v, and -1 for that of high v. */
  constructor(
    mostPoints: number,
    private readonly side: 1 | -1,
  ) {
    this.corners = new Float64Array(2 * mostPoints)
  }

  add(u: number, v: number): void {
    const { corners } = this
    let { end } = this
    for (; end >= 4; end -= 2) {
      const du = corners[end - 2] - corners[end - 4]
      const dv = corners[end - 1] - corners[end - 3]
      if (this.side * (du * (v - corners[end - 3]) - dv * (u - corners[end - 4])) > 0) break
    }
    corners[end] = u
    corners[end + 1] = v
    this.end = end + 2
  }
}
