import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { expect, test } from '@playwright/test'
import { runtimePackages } from '../../resources/packaging/runtime-packages.js'
import { packagePath } from '../host/installed.js'

const installed = (...parts: string[]) => join(process.env.GYRUS_INSTALL!, ...parts)
const unpacked = (...parts: string[]) => installed('resources', 'app.asar.unpacked', ...parts)
const entries = () => listPackage(process.env.GYRUS_ARCHIVE!, { isPack: false })
const { dependencies } = JSON.parse(readFileSync(join(packagePath, 'package.json'), 'utf8'))

test('the archive holds the app, and no source or build tool', () => {
  expect(entries()).toEqual(
    expect.arrayContaining([
      '/package.json',
      '/out/main/desktop.js',
      '/out/preload/index.cjs',
      '/out/renderer/index.html',
      ...Object.keys(dependencies).map((name) => `/node_modules/${name}/package.json`),
    ]),
  )
  const unwanted = /node-gyp|prebuild-install|axios|^\/(main|test|docs)\b|\.(ts|map|cc|o|gyp)$/
  expect(entries().filter((entry) => unwanted.test(entry))).toEqual([])
  expect(existsSync(installed('resources', 'app-update.yml'))).toBe(false)
})

test('native code, wasm, the atlas and the segmenters are plain files', () => {
  const binaries = entries().filter((entry) => /\.(node|wasm|zst|gz|gyrus-segmenter)$/.test(entry))
  expect(binaries).toContain('/node_modules/sqlite3/build/Release/node_sqlite3.node')
  expect(binaries).toContain('/resources/segmenters/glioma-flair-t1ce.gyrus-segmenter')
  expect(binaries.filter((entry) => !existsSync(unpacked(entry)))).toEqual([])
})

test('every ITK reader that the code names has its pipeline', () => {
  const code = readFileSync(join(packagePath, 'main/formats/image/read-with-itk.ts'), 'utf8')
  const formats = [...code.matchAll(/(\w+)ReadImageNode/g)].map(([, format]) => format)
  expect(formats).toContain('gdcm')
  expect(readdirSync(unpacked('node_modules/@itk-wasm/image-io/dist/pipelines'))).toEqual(
    expect.arrayContaining(formats.map((format) => `${format}-read-image.wasm.zst`)),
  )
})

test('the notices cover bundles, packages, ITK, the atlas and the fonts', () => {
  const notices = readFileSync(installed('resources', 'THIRD_PARTY_NOTICES.txt'), 'utf8')
  const bundled = ['react', 'three', 'zod', 'kysely', '@fontsource-variable/inter']
  for (const name of [...bundled, ...Object.keys(runtimePackages)]) {
    expect(notices.includes(`\n${name} `), name).toBe(true)
  }
  for (const words of ['NumFOCUS', 'GDCM', 'Louis Collins', 'SIL OPEN FONT LICENSE', 'niimath']) {
    expect(notices.includes(words), words).toBe(true)
  }
  expect(existsSync(installed('resources', 'LICENSE'))).toBe(true)
})

test('the fuses are set', async () => {
  const wire = await getCurrentFuseWire(installed('gyrus-desktop'))
  const isOn = (fuse: FuseV1Options) => String.fromCharCode(wire[fuse]!) === '1'
  expect(isOn(FuseV1Options.RunAsNode)).toBe(true)
  expect(isOn(FuseV1Options.EnableEmbeddedAsarIntegrityValidation)).toBe(true)
  expect(isOn(FuseV1Options.OnlyLoadAppFromAsar)).toBe(true)
  expect(isOn(FuseV1Options.EnableNodeOptionsEnvironmentVariable)).toBe(false)
  expect(isOn(FuseV1Options.EnableNodeCliInspectArguments)).toBe(false)
  expect(isOn(FuseV1Options.GrantFileProtocolExtraPrivileges)).toBe(false)
})
