import { border, rim, ring } from './bands'
import type { RegionKind } from './definition'
import { habitat } from './habitat'
import { brain, difference, intersection, labels, union } from './sets'
import { hemisphere, mirror } from './sides'
import { threshold } from './threshold'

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
  threshold,
  habitat,
]
