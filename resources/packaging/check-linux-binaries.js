// The first step of `npm run dist`: a Linux installer must run on RHEL 8, the oldest system supported.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runtimePackages } from './runtime-packages.js'

/** The newest versions of the C and C++ libraries' interfaces that RHEL 8 has. */
const newest = { GLIBC: '2.28', GLIBCXX: '3.4.25', CXXABI: '1.3.11' }
const byVersion = new Intl.Collator('en', { numeric: true })

const [modulesPath = join(import.meta.dirname, '..', '..', 'node_modules')] = process.argv.slice(2)
const binaries = Object.entries(runtimePackages).flatMap(([name, files]) =>
  files.filter((file) => file.endsWith('.node')).map((file) => join(modulesPath, name, file)),
)

for (const path of binaries) {
  // A Linux binary names each version that it needs in its table of strings. Other systems' name none.
  const needed = readFileSync(path, 'latin1').matchAll(/\0(GLIBC|GLIBCXX|CXXABI)_([\d.]+)(?=\0)/g)
  const tooNew = [...needed].filter(
    ([, library, version]) => byVersion.compare(version, newest[library]) > 0,
  )
  if (tooNew.length === 0) continue
  const names = tooNew.map(([, library, version]) => `${library}_${version}`).join(', ')
  console.error(
    `${path} needs ${names}. Compile it with resources/packaging/build-sqlite-for-linux.sh.`,
  )
  process.exitCode = 1
}
