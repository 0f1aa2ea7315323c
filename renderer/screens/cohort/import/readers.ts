import {
  type FolderOptions,
  type FolderPreview,
  tumourMask,
} from '../../../../main/contract/folder'

const longestName = 60

/** `AB` of `seg_AB`. A plain `seg` is the unnamed main reader's. */
function readerIn(name: string): string {
  const maskWord = /(?<!\p{L})(seg(m|mentation)?|mask|labels?|roi|tumou?r)(?!\p{L})/giu
  const rest = name.replace(maskWord, '').replace(/^[-_. ]+|[-_. ]+$/g, '')
  return rest.slice(0, longestName - 4)
}

/** Takes every mask of every exam, each under the reader that its name gives. */
export function everyReader({ rows }: FolderPreview): FolderOptions['choices'] {
  return rows.flatMap(({ cells }) => {
    const masks = cells.find(({ sequence }) => sequence === tumourMask)?.images ?? []
    const readers = masks.map(({ name }) => readerIn(name))
    return masks.map(({ id }, place) => {
      const earlier = readers.slice(0, place).filter((other) => other === readers[place]).length
      const reader = earlier > 0 ? `${readers[place] || 'reader'} ${earlier + 1}` : readers[place]
      return { image: id, sequence: tumourMask, reader }
    })
  })
}
