// The last step of a build: gathers the terms of everything that ships into one file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runtimePackages } from './runtime-packages.js'

const root = join(import.meta.dirname, '..', '..')
const read = (...parts) => readFileSync(join(root, ...parts), 'utf8').trim()

function installed(name) {
  const { version, license } = JSON.parse(read('node_modules', name, 'package.json'))
  const text = readdirSync(join(root, 'node_modules', name))
    .filter((file) => /^licen[cs]e|notice/i.test(file))
    .map((file) => read('node_modules', name, file))
    .join('\n\n')
  return { name, version, identifier: license, text }
}

// Vite lists the packages that went into each bundle.
const bundled = ['main', 'renderer'].flatMap((part) =>
  JSON.parse(read('out', part, 'licences.json')),
)
// AssemblyScript's runtime is compiled into the kernels.
const others = [...Object.keys(runtimePackages), 'assemblyscript'].map(installed)

// A hundred packages may share one text.
const packagesUnder = new Map()
for (const { name, version, identifier, text } of [...bundled, ...others]) {
  if (!identifier && !text) throw new Error(`${name} states no licence, so it cannot ship.`)
  const heading = `${name} ${version}${identifier ? ` (${identifier})` : ''}`
  const terms =
    text || `No licence file is included. Terms: https://spdx.org/licenses/${identifier}`
  packagesUnder.set(terms, (packagesUnder.get(terms) ?? new Set()).add(heading))
}

const sections = [
  ['The Insight Toolkit (ITK)', read('wasm', 'itk', 'NOTICE')],
  ['Libraries compiled into other packages', read('resources', 'packaging', 'compiled-in.txt')],
  ['The brain atlas', read('resources', 'atlas', 'NOTICE.md')],
  ['The glioma segmenters', read('resources', 'segmenters', 'NOTICE.md')],
  ...[...packagesUnder].map(([terms, headings]) => [[...headings].join('\n'), terms]),
]
const rule = '='.repeat(80)
writeFileSync(
  join(root, 'out', 'THIRD_PARTY_NOTICES.txt'),
  `Gyrus includes the work below. The Apache License 2.0 is in the file LICENSE.
The desktop app also includes Electron and Chromium: see LICENSE.electron.txt and
LICENSES.chromium.html.
${sections.map(([heading, text]) => `\n${rule}\n${heading}\n${rule}\n\n${text}\n`).join('')}`,
)
