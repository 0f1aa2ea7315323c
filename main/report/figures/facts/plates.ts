import * as Plot from '@observablehq/plot'
import type { Illustrations, PlateKind, Tile, TileRow } from '../../../contract/report'
import { placeTitle } from '../../../engine/naming/places'
import { colourBar } from '../charts/matrix'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Exhibit, Figure } from '../figure'
import {
  element,
  figure,
  fullWidth,
  grid,
  heading,
  label,
  legend,
  type Panel,
  stack,
} from '../panel'
import { commonFormat, lineCount, linePx, wrap } from '../text'

const convention = "Axial slices, with the patient's right (R) on the left."

const exhibits: Record<
  PlateKind,
  Omit<Exhibit, 'id'> & { readonly across: number; readonly rowsAbreast: number }
> = {
  regions: {
    title: 'The regions that were measured',
    caption: 'Drawn over one patient, as the measurement saw them.',
    section: 'images',
    across: 5,
    rowsAbreast: 1,
  },
  'tree-features': {
    title: "The tree's features at their extremes",
    caption:
      'The samples with the lowest and the highest value of each. Of several slices, the middle one is shown.',
    section: 'images',
    across: 4,
    rowsAbreast: 2,
  },
  descriptors: {
    title: 'The best and the worst descriptors',
    caption:
      "By their PCA-VIP rank, over each class's most typical sample: that of median value on the best one. Each is enlarged around its region.",
    section: 'images',
    across: 4,
    rowsAbreast: 2,
  },
  gallery: {
    title: 'Slices by predicted class',
    caption:
      'Samples spread evenly from the most to the least confident held-out prediction, each on its slice with most tumour.',
    section: 'images',
    across: 5,
    rowsAbreast: 1,
  },
  frequency: {
    title: 'Where the tumours lie',
    caption:
      'Colour is the percentage of patients whose tumour covers each point of the Colin 27 atlas. Each patient counts once, by their first exam.',
    section: 'images',
    across: 8,
    rowsAbreast: 1,
  },
  quality: {
    title: 'The exams of lowest quality',
    caption: 'Those with the greatest concern on any check, whether or not it calls for review.',
    section: 'quality',
    across: 4,
    rowsAbreast: 1,
  },
}

/** Light colours, since a scan is dark in every theme. */
const outlineColours = ['#ffb000', '#56b4e9', '#f78ac0', '#2fd3a2']

/** From 0 to 1. Viridis is even in lightness, so it survives colour blindness and grey print. */
export function responseColours(count: number): string[] {
  const scale = Plot.scale({
    color: { type: 'linear', scheme: 'viridis', domain: [0, count - 1] },
  })
  return Array.from({ length: count }, (_, n) => scale.apply(n) as string)
}

function tilePanel(canvas: Canvas, tile: Tile, slot: number, outlinePx: number): Panel {
  const { patient, caption, png, size, spacingMm, outlines } = tile
  const side = slot - 4
  const pixelsPerMm = side / Math.max(size[0] * spacingMm[0], size[1] * spacingMm[1])
  const [kx, ky] = spacingMm.map((mm) => mm * pixelsPerMm)
  const slice = element(
    canvas,
    'g',
    {
      transform: `translate(${(side - size[0] * kx) / 2},${(side - size[1] * ky) / 2}) scale(${kx},${ky})`,
    },
    element(canvas, 'image', {
      href: `data:image/png;base64,${png}`,
      width: size[0],
      height: size[1],
      preserveAspectRatio: 'none',
    }),
    ...outlines.map(({ region, path }) => {
      const colour = outlineColours[region % outlineColours.length]
      return element(canvas, 'path', {
        d: path,
        fill: tile.tinted ? colour : 'none',
        'fill-opacity': 0.3,
        'fill-rule': 'evenodd',
        stroke: colour,
        'stroke-width': outlinePx / Math.sqrt(kx * ky),
      })
    }),
  )
  const text = caption
    .split('\n')
    .map((line) => wrap(line, side, 3))
    .join('\n')
  const group = element(
    canvas,
    'g',
    { 'data-patient': patient },
    element(canvas, 'rect', { width: side, height: side, fill: '#000000' }),
    slice,
    ...['R', 'L'].flatMap((letter, n) => [
      element(canvas, 'rect', { x: n * (side - 13), width: 13, height: 15, fill: '#000000' }),
      label(canvas, letter, 6.5 + n * (side - 13), 1, { fill: '#ffffff', 'text-anchor': 'middle' }),
    ]),
    label(canvas, text, 0, side + 2),
  )
  return { nodes: [group], width: slot, height: side + 2 + lineCount(text) * linePx }
}

function rowPanel(
  canvas: Canvas,
  row: TileRow,
  slot: number,
  width: number,
  scaleName: string,
): Panel {
  const { regions, scale, tiles } = row
  const keys = regions.map((name, n) => ({
    name,
    colour: outlineColours[n % outlineColours.length],
    symbol: 'circle' as const,
  }))
  const format = commonFormat(scale ?? [])
  const colours = scale ? responseColours(40).map((fill) => ({ fill })) : []
  return stack(
    canvas,
    heading(canvas, row.heading, width),
    grid(
      canvas,
      tiles.map((tile) => tilePanel(canvas, tile, slot, scale ? 0.4 : 0.8)),
      Math.round(width / slot),
      6,
    ),
    ...(scale ? [colourBar(canvas, scaleName, [format(scale[0]), format(scale[1])], colours)] : []),
    ...(keys.length > 0 ? [legend(canvas, 'line', keys, width)] : []),
  )
}

/** A stored heading ends with the id of its feature, or with the name of its sequence. */
function readableHeading(heading: string, kind: PlateKind, nameOf: FeatureNamer): string {
  if (kind === 'tree-features' || kind === 'descriptors')
    return heading.replace(/^(Rank \d+: |)(.*)/, (_, rank: string, id: string) => rank + nameOf(id))
  return heading.replace(/(?<=, )[^,]+$/, placeTitle)
}

export function plateFigure(
  { kind, rows: stored }: Illustrations['plates'][number],
  nameOf: FeatureNamer,
): Figure {
  const sharesLegend = stored.every(({ regions }) => String(regions) === String(stored[0].regions))
  const rows = stored.map((row, n) => ({
    ...row,
    heading: readableHeading(row.heading, kind, nameOf),
    regions: sharesLegend && n < stored.length - 1 ? [] : row.regions,
  }))
  const { across, rowsAbreast, caption, ...exhibit } = exhibits[kind]
  const abreast = rows.every(({ tiles }) => tiles.length * rowsAbreast <= across)
    ? Math.min(rowsAbreast, rows.length)
    : 1
  const longest = Math.max(...rows.map(({ tiles }) => tiles.length))
  const slot = fullWidth / (rows.length === 1 && longest <= 3 ? 3 : across)
  const width = Math.min(fullWidth / abreast, longest * slot)
  const colour =
    kind !== 'frequency' && rows.some(({ scale }) => scale)
      ? ' Colour is the filter response in the regions that the feature describes, before any z-scoring, and is clipped at its 2nd and 98th percentiles.'
      : ''
  return figure(
    { ...exhibit, id: `pictures-${kind}`, caption: `${caption}${colour} ${convention}` },
    (canvas) =>
      grid(
        canvas,
        rows.map((row) =>
          rowPanel(canvas, row, slot, width, kind === 'frequency' ? 'Patients (%)' : 'Response'),
        ),
        abreast,
        12,
      ),
  )
}
