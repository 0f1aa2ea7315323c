import * as z from 'zod'
import { filter } from '../filter'
import { lawsKernels } from '../ibsi/laws'
import { convolveWanted } from '../linear/separable'
import { boundary, plane } from '../params'

const patterns = ['L5', 'E5', 'S5', 'W5', 'R5']

/** With x changing fastest, so that five masks share each pass along y. */
export const lawsMasks = patterns.flatMap((y) => patterns.map((x) => x + y))

export const lawsBank = filter({
  id: 'laws-2d',
  version: 1,
  titles: [[/^laws-(\w+)$/, 'Laws $1']],
  doc: "The signed responses of Laws' 25 masks of 5 × 5, each named by its kernels along x and y.",
  params: z.strictObject({ plane, boundary }),
  lists: true,
  names: () => lawsMasks.map((mask) => `laws-${mask}`),
  reach: () => [2, 2, 0],
  apply: (input, { boundary }) => convolveWanted(input, lawsMasks.map(lawsKernels), boundary),
})
