// Readable names for a feature's sequence, perfusion map and region.

/** The display spelling of words in ids. The region abbreviations are from BraTS. */
const spellings = new Map([
  ['t1', 'T1'],
  ['t1ce', 'T1ce'],
  ['t2', 'T2'],
  ['flair', 'FLAIR'],
  ['dsc', 'DSC'],
  ['dwi', 'DWI'],
  ['swi', 'SWI'],
  ['adc', 'ADC'],
  ['cbv', 'CBV'],
  ['rcbv', 'rCBV'],
  ['peak-height', 'peak height'],
  ['signal-recovery', 'signal recovery'],
  ['2d', '2D'],
  ['3d', '3D'],
  ['et', 'enhancing'],
  ['ed', 'oedema'],
  ['ncr', 'necrosis'],
  ['tc', 'tumour core'],
  ['wt', 'whole tumour'],
])

/** A sequence, a map, a region or a comparison of two regions, as in "inner vs outer". */
export function placeTitle(name: string): string {
  return name
    .split(/-(vs|minus|over)-/)
    .map((word) => spellings.get(word.toLowerCase()) ?? word.replaceAll('_', ' '))
    .join(' ')
}

/**
 * Splits an id's prefix into sequences, maps and regions. Consecutive unknown words form one region
 * name.
 */
export function placesIn(prefix: string): string[] {
  const isKnown = (word = ''): boolean => spellings.has(word.toLowerCase())
  const words = prefix.split('_').filter((word) => word !== '')
  const places: string[] = []
  words.forEach((word, n) => {
    const continues = n > 0 && !isKnown(word) && !isKnown(words[n - 1])
    places.push(continues ? `${places.pop()}_${word}` : word)
  })
  return places
}
