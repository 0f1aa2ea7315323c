import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { runtimePackages } from './resources/packaging/runtime-packages.js'

const launcher = (name) => [{ from: `resources/packaging/${name}`, to: `bin/${name}` }]

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'org.gyrus.desktop',
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  directories: { buildResources: 'resources/icons' },
  icon: 'resources/icons/icon.png',
  // With no publisher, no update feed is written into the app.
  publish: null,

  files: [
    'out/{main,preload,renderer}/**',
    '!out/*/licences.json',
    'resources/{atlas/*.nii.gz,segmenters/*.gyrus-segmenter,templates/*}',
    'wasm/itk/built/*.{js,wasm.zst}',
    ...Object.entries(runtimePackages).map(([name, files]) => ({
      from: `node_modules/${name}`,
      to: `node_modules/${name}`,
      filter: ['package.json', ...files],
    })),
  ],
  // Declining stops the builder from collecting node_modules itself, and from rebuilding sqlite3,
  // whose Node-API binary loads in Electron as it is. So each system packs its own installer.
  beforeBuild: () => false,
  extraResources: [
    'LICENSE',
    { from: 'out/THIRD_PARTY_NOTICES.txt', to: 'THIRD_PARTY_NOTICES.txt' },
  ],

  // Workers and the command line run from plain files: see main/services/installation.ts.
  asarUnpack: ['out/main/**', 'node_modules/**', 'resources/**', 'wasm/**'],
  // The package's own manifest stays in the archive, where Node cannot see it from those files.
  afterPack: ({ packager, appOutDir }) =>
    writeFile(
      join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked', 'package.json'),
      '{ "type": "module" }\n',
    ),

  electronFuses: {
    // The command line needs it.
    runAsNode: true,
    // There are no cookies, and encrypting none would still ask for the keychain on macOS.
    enableCookieEncryption: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },

  linux: {
    target: ['deb', 'tar.gz'],
    // `gyrus` is the command line.
    executableName: 'gyrus-desktop',
    category: 'Science;MedicalSoftware',
    maintainer: 'The Gyrus authors',
    extraResources: launcher('gyrus'),
  },
  win: { target: ['nsis', 'zip'], extraResources: launcher('gyrus.cmd') },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true, differentialPackage: false },
  mac: {
    target: 'dmg',
    category: 'public.app-category.medical',
    // Apple silicon runs nothing unsigned, so with no certificate the app is signed ad hoc.
    ...(process.env.CSC_LINK || process.env.CSC_NAME
      ? {}
      : { identity: '-', hardenedRuntime: false }),
    extraResources: launcher('gyrus'),
  },
  dmg: { writeUpdateInfo: false },
}
