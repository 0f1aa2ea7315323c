// Compiles each AssemblyScript kernel in this folder to built/NAME.ts, which exports it in base64.
// Arguments name the kernels to build; with none, all are built.
// A kernel whose source says "Imports its memory" is given one by its caller.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join, parse } from 'node:path'
import asc from 'assemblyscript/asc'

const folder = import.meta.dirname
const sources = (await readdir(folder)).map(parse).filter(({ ext }) => ext === '.ts')
const names = process.argv.length > 2 ? process.argv.slice(2) : sources.map(({ name }) => name)
// Warning 112 is about vectors passed to JavaScript, but it also fires on those shared between files.
const flags = [
  '--disableWarning',
  '112',
  '-O3',
  '--noAssert',
  '--runtime',
  'stub',
  '--enable',
  'simd',
  '--use',
  'abort=',
]

await mkdir(join(folder, 'built'), { recursive: true })
for (const name of names) {
  const source = await readFile(join(folder, `${name}.ts`), 'utf8')
  const memory = source.includes('Imports its memory') ? ['--importMemory'] : []
  let bytes
  const { error } = await asc.main(
    [`${name}.ts`, '--baseDir', folder, '-o', 'out.wasm', ...flags, ...memory],
    {
      stderr: process.stderr,
      writeFile: (_path, contents) => void (bytes = contents),
    },
  )
  if (error) throw error
  await writeFile(
    join(folder, 'built', `${name}.ts`),
    `export const base64: string = '${Buffer.from(bytes).toString('base64')}'\n`,
  )
}
