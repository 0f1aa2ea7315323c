import { border, rim, ring } from './bands'
import type { RegionKind } from './definition'
import { brain, difference, intersection, labels, union } from './sets'
import { hemisphere, mirror } from './sides'

export const regionKinds: readonly RegionKind[] = [
  labels,
  brain,
  union,
  intersection,
  difference,
  ring,
  rim,
  border,
  hemisphere,
  mirror,
]
