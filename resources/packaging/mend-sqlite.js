// npm's `postinstall` step. The binary that sqlite3 downloads for Linux needs a newer C library than
// many systems have. It installs without complaint and then cannot be loaded, so one is compiled here.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'

const manifestPath = createRequire(import.meta.url).resolve('sqlite3/package.json')
const inSqlite = { cwd: dirname(manifestPath), encoding: 'utf8' }
const loadFault = () => spawnSync(process.execPath, ['--eval', "require('./')"], inSqlite).stderr

if (loadFault().includes('ERR_DLOPEN_FAILED')) {
  console.error("sqlite3's binary does not load on this system. Compiling one takes about 90 s.")
  spawnSync('node-gyp rebuild', { ...inSqlite, shell: true, stdio: 'inherit' })
  if (loadFault().includes('Error')) {
    console.error(
      'sqlite3 was not compiled. Install Python 3, make and g++, and install Gyrus again.',
    )
    process.exitCode = 1
  }
}
