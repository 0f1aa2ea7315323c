// `npm start`: opens the desktop app, first letting Electron's own installer fetch its binary.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { electronPackagePath, installedElectron, packagePath } from './installed.js'

if (!installedElectron()) {
  console.error('Downloading Electron…')
  spawnSync(process.execPath, [join(electronPackagePath, 'install.js')], { stdio: 'ignore' })
}
const electron = installedElectron()
if (electron) {
  const { status } = spawnSync(electron, [packagePath], { stdio: 'inherit' })
  process.exitCode = status ?? 1
} else {
  console.error(
    'Electron could not be downloaded here: `npm run start:chromium` opens Gyrus in Chromium instead.',
  )
  process.exitCode = 1
}
