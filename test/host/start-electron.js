// `npm start`: opens the desktop app, first letting Electron's own installer fetch its binary.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { electronPackagePath, installedElectron, packagePath } from './installed.js'

function stop(message) {
  console.error(`${message}\n\`npm run start:chromium\` opens Gyrus in Chromium instead.`)
  process.exit(1)
}

if (!installedElectron()) {
  console.error('Downloading Electron…')
  const installer = join(electronPackagePath, 'install.js')
  const { stderr } = spawnSync(process.execPath, [installer], { encoding: 'utf8' })
  const cause = /^\w*Error.*/m.exec(stderr)?.[0] ?? 'no cause was given'
  if (!installedElectron()) stop(`Electron could not be downloaded (${cause}).`)
}
const { status } = spawnSync(installedElectron(), [packagePath], { stdio: 'inherit' })
if (status !== 0) stop('Electron did not end well: see docs/troubleshooting.md.')
