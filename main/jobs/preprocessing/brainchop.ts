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

type Network = 'mindgrab' | 'mindsnap'

type Start = (options: object) => Promise<Program>

/** The package's own entry runs only in a browser, so its CPU program is loaded directly. */
async function loadProgram(network: Network): Promise<Start> {
  const manifestPath = createRequire(import.meta.url).resolve('@brainchop/core/package.json')
  const url = pathToFileURL(join(dirname(manifestPath), 'dist', `brainchop-${network}.js`))
  return ((await import(/* @vite-ignore */ url.href)) as { default: Start }).default
}

/** Runs one of BrainChop's networks on every core. `outputWords` name /result.nii as the wanted output. */
export async function runNetwork(
  network: Network,
  { grid, voxels }: Volume,
  outputWords: readonly string[],
): Promise<Volume> {
  const start = await loadProgram(network)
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
  program.callMain([...outputWords, '-backend', 'cpu', '/head.nii'])
  if ((await exited) !== 0) throw new Error(`${network} failed: ${log.join(' ')}`)
  const result = parseNifti('result.nii', Buffer.from(program.FS.readFile('/result.nii')))
  return { grid, voxels: result.frames[0] }
}

/** The brain as the MindGrab network finds it. */
export async function mindGrab(head: Volume): Promise<Mask> {
  const words = ['--mask', '/result.nii', '-o', '/brain.nii']
  return thresholdMask(await runNetwork('mindgrab', head, words), 0)
}
