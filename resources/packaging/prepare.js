// npm's `prepare` step: builds, and first mends what `npm install --global git+URL` gets wrong.
//
// npm clones the URL and runs a second npm there to fetch the build tools. That one inherits
// --global, so it fetches none, and puts a link to the temporary clone where the package belongs.
// Dependencies that were unpacked there meanwhile would be lost. That is why package.json bundles
// one: npm unpacks a package that has a bundle before anything that goes inside it.
import { execSync } from 'node:child_process'
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

const { env, platform } = process
const isSecondNpm = Boolean(env._PACOTE_NO_PREPARE_)
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global'

function npm(command) {
  const forTheOuterInstall = /^npm_config_(global|location|prefix|allow_scripts)$/i
  const own = Object.entries(env).filter(([name]) => !forTheOuterInstall.test(name))
  execSync(`npm ${command}`, { stdio: 'inherit', env: Object.fromEntries(own) })
}

if (isSecondNpm && isGlobal) {
  const lib = platform === 'win32' ? '' : 'lib'
  const place = join(env.npm_config_global_prefix, lib, 'node_modules', env.npm_package_name)
  if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(place)
    mkdirSync(place)
  }
  npm('ci --include=dev --ignore-scripts')
}
// The first npm runs this step again, once the second is done.
if (!isSecondNpm) npm('run build')
