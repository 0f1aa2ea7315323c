import * as z from 'zod'
import { forEachLabelled } from '../image/labels'
import { regionKind, regionName, sequenceName } from './definition'

export const threshold = regionKind({
  id: 'threshold',
  version: 1,
  doc: "The part of a region where one sequence's values lie in a range, such as low ADC. It uses the preprocessed values.",
  params: {
    of: regionName.describe('The region to divide.'),
    sequence: sequenceName.describe('The sequence whose values are read.'),
    from: z.number().optional().describe('The lowest value that is kept.'),
    below: z.number().optional().describe('Values from this one upwards are left out.'),
  },
  sources: ({ of }) => [of],
  sequences: ({ sequence }) => [sequence],
  fault: ({ from = -Infinity, below = Infinity }) =>
    from < below ? null : 'A threshold keeps nothing unless "from" is less than "below"',
  compute: ({ region, scan }, { of, sequence, from = -Infinity, below = Infinity }) => {
    const { grid, voxels: inside } = region(of)
    const values = scan(sequence).voxels
    const voxels = new Uint8Array(inside.length)
    forEachLabelled(inside, (at) => {
      if (values[at] >= from && values[at] < below) voxels[at] = 1
    })
    return { grid, voxels }
  },
})
