/**
 * How an image continues past its edge: `mirror` repeats the edge voxel (c b a | a b c) and
 * `reflect` does not (c b | a b c).
 */
export type Boundary = 'zero' | 'nearest' | 'periodic' | 'mirror' | 'reflect'

/**
 * Maps an index to an index inside the axis, by the boundary rule. -1 means that the value is zero.
 */
export function foldIndex(index: number, length: number, boundary: Boundary): number {
  if (index >= 0 && index < length) return index
  switch (boundary) {
    case 'zero':
      return -1
    case 'nearest':
      return index < 0 ? 0 : length - 1
    case 'periodic':
      return modulo(index, length)
    case 'mirror': {
      const phase = modulo(index, 2 * length)
      return phase < length ? phase : 2 * length - 1 - phase
    }
    case 'reflect': {
      const phase = modulo(index, Math.max(1, 2 * length - 2))
      return phase < length ? phase : 2 * length - 2 - phase
    }
  }
}

function modulo(value: number, period: number): number {
  return ((value % period) + period) % period
}
