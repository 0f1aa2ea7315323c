import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const packages = createRequire(import.meta.url)
const ranges = packages('@fontsource/arimo/unicode.json') as Record<string, string>

interface Face {
  readonly range: string
  readonly weight: number
  readonly woff2: Buffer
}

/** The parts of the bundled font that a text needs, Latin first. */
export function facesFor(text: string): Face[] {
  return Object.entries(ranges)
    .toReversed()
    .filter(([, range]) =>
      new RegExp(`[${range.replace(/(?:U\+)?([\dA-F]{4}),?/g, '\\u$1')}]`).test(text),
    )
    .flatMap(([subset, range]) =>
      [400, 700].map((weight) => ({
        range,
        weight,
        woff2: readFileSync(
          packages.resolve(`@fontsource/arimo/files/arimo-${subset}-${weight}-normal.woff2`),
        ),
      })),
    )
}

export function fontCss(text: string): string {
  return facesFor(text)
    .map(
      ({ range, weight, woff2 }) =>
        `@font-face{font-family:Arimo;font-weight:${weight};unicode-range:${range};src:url(data:font/woff2;base64,${woff2.toString('base64')})}`,
    )
    .join('\n')
}
