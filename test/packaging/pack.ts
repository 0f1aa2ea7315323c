import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { extractAll } from '@electron/asar'
import { installedElectron, packagePath } from '../host/installed.js'

/** Electron's marker, the format's version, and nine fuses as Electron ships them. */
const fuseWire = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09101100011'

/** Enough of Electron to be packed, have its fuses set, and run as Node. It is never a release. */
function standInElectron(path: string) {
  mkdirSync(join(path, 'resources'), { recursive: true })
  const script = `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' "$@"
exit 70
# ${fuseWire}
`
  writeFileSync(join(path, 'electron'), script, { mode: 0o755 })
  return path
}

/** Packs the built app outside the checkout, where a forgotten package cannot be found by luck. */
export default function pack() {
  if (process.platform !== 'linux') throw new Error('The packed app is checked on Linux only.')
  const folder = mkdtempSync(join(tmpdir(), 'gyrus-pack-'))
  const remove = () => rmSync(folder, { recursive: true, force: true })
  const installPath = join(folder, 'Gyrus für Ärzte #1')
  const archive = join(installPath, 'resources', 'app.asar')
  try {
    const options = [
      ...['--config', 'electron-builder.config.js', '--linux', 'dir', '--x64'],
      `-c.directories.output=${folder}`,
      `-c.electronDist=${standInElectron(join(folder, 'electron'))}`,
    ]
    execFileSync('npx', ['--no', '--', 'electron-builder', ...options], {
      cwd: packagePath,
      stdio: 'inherit',
    })
    renameSync(join(folder, 'linux-unpacked'), installPath)
  } catch (error) {
    remove()
    throw error
  }

  Object.assign(process.env, { GYRUS_INSTALL: installPath, GYRUS_APP: archive })
  process.env.GYRUS_ARCHIVE = archive
  if (!installedElectron()) {
    // Node cannot read an archive, so the test host gets a folder of the same name and contents.
    const extracted = join(folder, 'extracted')
    extractAll(archive, extracted)
    renameSync(archive, (process.env.GYRUS_ARCHIVE = join(folder, 'app.asar')))
    renameSync(extracted, archive)
  }
  return remove
}
