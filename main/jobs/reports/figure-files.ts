import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { crc32 } from 'node:zlib'
import { initWasm, Resvg } from '@resvg/resvg-wasm'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import { writeAtomically } from '../../formats/write-atomically'
import { facesFor, fontCss } from './fonts'

const [dotsPerInch, cssPixelsPerInch, metresPerInch] = [300, 96, 0.0254]
/** The signature and the header chunk. */
const pngHeaderBytes = 33

let rasteriserReady: Promise<void> | undefined

/** The pHYs chunk, by which a journal's software knows the printed size. */
function withResolution(png: Uint8Array): Buffer {
  const chunk = Buffer.alloc(21)
  chunk.writeUInt32BE(9)
  chunk.write('pHYs', 4)
  for (const at of [8, 12]) chunk.writeUInt32BE(Math.round(dotsPerInch / metresPerInch), at)
  chunk[16] = 1
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17)
  return Buffer.concat([png.subarray(0, pngHeaderBytes), chunk, png.subarray(pngHeaderBytes)])
}

async function pngOf(svg: string): Promise<Buffer> {
  await (rasteriserReady ??= initWasm(
    readFile(createRequire(import.meta.url).resolve('@resvg/resvg-wasm/index_bg.wasm')),
  ))
  const rasteriser = new Resvg(svg, {
    background: '#ffffff',
    fitTo: { mode: 'zoom', value: dotsPerInch / cssPixelsPerInch },
    font: { fontBuffers: facesFor(svg).map(({ woff2 }) => woff2), defaultFontFamily: 'Arimo' },
  })
  const image = rasteriser.render()
  const png = withResolution(image.asPng())
  image.free()
  rasteriser.free()
  return png
}

/**
 * Makes an SVG file with editable text and an embedded font. Patient codes in attributes and
 * tooltips are removed.
 */
function standalone(svg: string): string {
  const bare = svg.replace(/ data-patient="[^"]*"|<title>[^<]*<\/title>/g, '')
  return `<?xml version="1.0" encoding="UTF-8"?>\n${bare.replace(/<\/svg>$/, () => `<style>${fontCss(bare)}</style></svg>`)}\n`
}

export async function saveFigure({ svg, outPath }: JobInput<'reports.saveFigure'>): Promise<void> {
  if (!/\.(svg|png)$/i.test(outPath))
    throw new InputError(
      `${outPath}: a figure is saved as .svg or .png. End its name with one of them.`,
    )
  await writeAtomically(outPath, /\.png$/i.test(outPath) ? await pngOf(svg) : standalone(svg))
}
