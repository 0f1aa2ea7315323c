import type { Dataset } from './dataset'

/** Siemens keeps the scan's protocol as lines of `name = value`, in a place that depends on the software. */
function siemensProtocol(file: Dataset): Buffer | undefined {
  const holder = file.item('SharedFunctionalGroupsSequence')?.item('SiemensSharedSequence') ?? file
  return (['SiemensSeriesHeader', 'SiemensSeriesHeaderMoved', 'SiemensProtocol'] as const)
    .map((keyword) => holder.bytes(keyword))
    .map((bytes) => bytes?.subarray(Math.max(0, bytes.indexOf('### ASCCONV BEGIN'))))
    .find((bytes) => bytes?.includes('sSliceArray.lSize'))
}

function siemensCount(file: Dataset): number | undefined {
  const protocol = siemensProtocol(file)
  if (!protocol) return undefined
  const setting = (name: string): number => {
    const at = protocol.indexOf(name)
    const line = at < 0 ? '' : protocol.toString('latin1', at + name.length, at + name.length + 80)
    return Number(/^\s*=\s*(\w+)/.exec(line)?.[1])
  }
  // With several slice groups, each is a separate stack, but the count covers all of them.
  if (setting('sGroupArray.lSize') > 1) return undefined
  const isThreeDimensional = setting('sKSpace.ucDimension') === 4
  return setting('sSliceArray.lSize') * (isThreeDimensional ? setting('sKSpace.lImagesPerSlab') : 1)
}

/**
 * How many slices the scanner says that it acquired. A reformatted series is ignored, since it
 * inherits its source's count. GE's two counts can differ, so the smallest is used.
 */
export function statedCountOf(file: Dataset): number | undefined {
  if (file.text('ImageType').startsWith('DERIVED')) return undefined
  const maker = file.text('Manufacturer')
  const counts = [
    file.number('ImagesInAcquisition'),
    /^ge/i.test(maker) ? file.binary('GeLocationsInAcquisition', 'uint16') : undefined,
    /^philips/i.test(maker) ? file.binary('PhilipsNumberOfSlices', 'uint32') : undefined,
    /^siemens/i.test(maker) ? siemensCount(file) : undefined,
  ]
  return counts.flatMap((count) => (count ? [count] : [])).sort((a, b) => a - b)[0]
}
