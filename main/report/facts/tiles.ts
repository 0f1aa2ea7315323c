import { contours } from 'd3-contour'
import { encode } from 'fast-png'
import type { Tile, TileRow } from '../../contract/report'
import { channelsOf, usualRange, usualWindow } from '../../engine/editing/appearance'
import { boundingBox, type Box, crop, growBox, wholeBox } from '../../engine/image/box'
import type { Mask, Volume } from '../../engine/image/volume'
import type { SlicePicture } from '../../engine/study/picture'
import { responseColours } from '../figures/facts/plates'
import { significant } from '../figures/text'

/** About the size at which a tile is printed. */
const maxPixels = 320
const minCloseUpMm = 70

export interface PatientPicture {
  readonly patient: string
  readonly caption: string
  readonly picture: SlicePicture
  /** Whether to frame its first region, not the whole head. */
  readonly closeUp?: boolean
}

function outlineOf({ grid, voxels }: Mask): string {
  const box = boundingBox({ grid, voxels })
  if (!box) return ''
  const [[left, top], [width, height]] = [box.start, box.size]
  const { coordinates } = contours()
    .size([width, height])
    .contour([...crop({ grid, voxels }, box).voxels], 0.5)
  return coordinates
    .flat()
    .map((ring) => {
      const corners = ring.slice(1).filter(([x, y], n) => {
        const [before, after] = [ring[n], ring[n + 2] ?? ring[1]]
        return (x - before[0]) * (after[1] - y) !== (y - before[1]) * (after[0] - x)
      })
      return `M${corners.map(([x, y]) => `${x + left},${y + top}`).join(' ')}Z`
    })
    .join('')
}

function responsesWithin({ response, regions }: SlicePicture): number[] {
  return [...(response?.voxels ?? [])].filter(
    (value, at) => Number.isFinite(value) && regions.some(({ mask }) => mask.voxels[at]),
  )
}

function frameOf({ picture: { image, regions }, closeUp }: PatientPicture): Box {
  const { grid } = image
  const region = closeUp && boundingBox(regions[0].mask)
  if (!region) return growBox(boundingBox(image) ?? wholeBox(grid), [4, 4, 0], grid)
  const lengthsMm = [0, 1].map((axis) => region.size[axis] * grid.spacingMm[axis])
  const sideMm = Math.max(minCloseUpMm, 1.25 * Math.max(...lengthsMm))
  const [x, y] = lengthsMm.map((mm, axis) => Math.round((sideMm - mm) / 2 / grid.spacingMm[axis]))
  return growBox(region, [x, y, 0], grid)
}

/**
 * On canonical axes, x runs to the patient's left and y to the back. That is already the
 * radiological view.
 */
function tileOf(
  shown: PatientPicture,
  scale: TileRow['scale'],
  colours: readonly number[][],
): Tile {
  const { patient, caption, picture } = shown
  const { grid } = picture.image
  const box = frameOf(shown)
  const image = crop(picture.image, box).voxels
  const response = picture.response && crop(picture.response, box).voxels
  const masks = picture.regions.map(({ mask }) => crop(mask, box))
  const [low, high] = usualWindow(usualRange(picture.image.voxels))
  const stride = Math.ceil(Math.max(...box.size) / maxPixels)
  const [width, height] = box.size.map((length) => Math.ceil(length / stride))
  const channels = scale && response ? 3 : 1
  const data = new Uint8ClampedArray(channels * width * height)
  for (let pixel = 0; pixel < width * height; pixel++) {
    const at = stride * ((pixel % width) + box.size[0] * Math.floor(pixel / width))
    const level = scale && response ? (response[at] - scale[0]) / (scale[1] - scale[0] || 1) : NaN
    if (Number.isFinite(level) && masks.some(({ voxels }) => voxels[at]))
      data.set(
        colours[Math.round(Math.max(0, Math.min(1, level)) * (colours.length - 1))],
        3 * pixel,
      )
    else
      data.fill((255 * (image[at] - low)) / (high - low), channels * pixel, channels * (pixel + 1))
  }
  return {
    patient,
    caption,
    png: Buffer.from(encode({ width, height, channels, data })).toString('base64'),
    size: [box.size[0], box.size[1]],
    spacingMm: [grid.spacingMm[0], grid.spacingMm[1]],
    outlines: masks.map((mask, region) => ({ region, path: outlineOf(mask) })),
  }
}

/** Pictures of the same regions, on one colour scale. It leaves out the most extreme 2% at each end. */
export function tileRow(heading: string, pictures: readonly PatientPicture[]): TileRow {
  const sorted = Float64Array.from(
    pictures.flatMap(({ picture }) => responsesWithin(picture)),
  ).sort()
  const margin = Math.floor(sorted.length / 50)
  const scale =
    sorted.length > 0 ? ([sorted[margin], sorted[sorted.length - 1 - margin]] as const) : null
  const colours = scale ? responseColours(256).map(channelsOf) : []
  return {
    heading,
    regions: pictures.at(0)?.picture.regions.map(({ name }) => name) ?? [],
    scale,
    tiles: pictures.map((shown) => tileOf(shown, scale, colours)),
  }
}

/** A tile for each region of one picture. */
export function regionRow(heading: string, { patient, picture }: PatientPicture): TileRow {
  const tile = tileOf({ patient, caption: '', picture }, null, [])
  const tiles = picture.regions.map(({ name }, n) => {
    const { path } = tile.outlines[n]
    return {
      ...tile,
      caption: path ? name : `${name} (empty here)`,
      outlines: [{ region: 0, path }],
      tinted: true,
    }
  })
  return { heading, regions: [], scale: null, tiles: tiles.slice(0, 25) }
}

/** Axial slices of the atlas, coloured by the percentage of patients with tumour there, from 0 to `most`. */
export function frequencyRow(
  heading: string,
  slices: readonly { readonly image: Volume; readonly percents: Volume }[],
  most: number,
): TileRow {
  const scale = [0, most] as const
  const colours = responseColours(256).map(channelsOf)
  const tiles = slices.map(({ image, percents }): Tile => {
    const mask = {
      grid: image.grid,
      voxels: Uint8Array.from(percents.voxels, (own) => Number(own > 0)),
    }
    const picture = { image, response: percents, regions: [{ name: '', mask }] }
    const caption = `z = ${significant(image.grid.originMm[2])} mm`
    return { ...tileOf({ patient: '', caption, picture }, scale, colours), outlines: [] }
  })
  return { heading, regions: [], scale, tiles }
}
