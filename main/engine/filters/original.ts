import * as z from 'zod'
import { readBlock } from '../image/block'
import { filter } from './filter'

export const original = filter({
  id: 'original',
  version: 1,
  titles: [[/^original$/, '']],
  doc: 'The image itself, unfiltered.',
  params: z.strictObject({}),
  fileAxes: true,
  names: () => ['original'],
  reach: () => [0, 0, 0],
  *apply({ image, box }) {
    yield readBlock(image, box, 'nearest')
  },
})
