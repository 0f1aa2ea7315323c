import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Mask, Volume } from '../../engine/image/volume'
import { thresholdMask } from '../../engine/intensity/levels'
import { parseNifti } from '../../formats/image/read-nifti'
import { encodeNifti } from '../../formats/image/write-nifti'

interface Program {
  readonly callMain: (words: string[]) => void
  readonly FS: {
    readonly writeFile: (path: string, bytes: Uint8Array) => void
    readonly readFile: (path: string) => Uint8Array
  }
}

type Start = (options: object) => Promise<Program>

/** The package's own entry runs only in a browser, so its CPU program is loaded directly. */
async function loadProgram(): Promise<Start> {
  const manifestPath = createRequire(import.meta.url).resolve('@brainchop/core/package.json')
  const url = pathToFileURL(join(dirname(manifestPath), 'dist', 'brainchop-mindgrab.js'))
  return ((await import(/* @vite-ignore */ url.href)) as { default: Start }).default
}

/** The brain as the MindGrab network finds it, on every core. */
export async function mindGrab({ grid, voxels }: Volume): Promise<Mask> {
  const start = await loadProgram()
  // The program sizes its threads from `navigator`, which Node 20 lacks.
  if (!('navigator' in globalThis)) {
    Object.assign(globalThis, { navigator: { hardwareConcurrency: availableParallelism() } })
  }
  const frames = [Float32Array.from(voxels).map((value) => value || 0)]
  const log: string[] = []
  const print = (line: string): number => log.push(line)
  let onExit: (status: number) => void = () => undefined
  const exited = new Promise<number>((resolve) => (onExit = resolve))
  const program = await start({ noInitialRun: true, print, printErr: print, onExit })
  program.FS.writeFile('/head.nii', encodeNifti({ grid, frames, secondsPerFrame: null }))
  program.callMain(['--mask', '/mask.nii', '-backend', 'cpu', '-o', '/brain.nii', '/head.nii'])
  if ((await exited) !== 0) throw new Error(`MindGrab failed: ${log.join(' ')}`)
  const mask = parseNifti('mask.nii', Buffer.from(program.FS.readFile('/mask.nii')))
  return thresholdMask({ grid, voxels: mask.frames[0] }, 0)
}
