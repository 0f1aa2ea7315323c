import { setFlagsFromString } from 'node:v8'

/**
 * By default V8 lets its heap grow to several times what was live at the last collection, which
 * multiplies whatever a large cohort holds.
 */
const growthFlag = '--heap-growing-percent=20'

/**
 * Node 20 has no quick optimising compiler, and its slow one takes a tenth of a short run, mostly on
 * functions that are barely warm. These make it wait six times as long, and compile each loop once
 * instead of twice. Later versions lack the first flag.
 */
const compilerFlags = process.versions.node.startsWith('20.')
  ? ['--interrupt-budget=400000', '--no-turbo-loop-peeling']
  : []

export const workerFlags = [
  growthFlag,
  // Keep the young generation at Node 20's size, since Node 24 lets it grow much larger.
  '--max-semi-space-size=16',
  // The workers already fill the cores, so parallel garbage collection only adds cost.
  '--single-threaded-gc',
  // V8 would take a fold's columns for lasting objects, and then need full collections to free them.
  '--no-allocation-site-pretenuring',
  // Volumes count towards the old generation's limit, so with V8's own each one starts a full collection.
  '--initial-old-space-size=96',
  // For the quick collection after each job.
  '--expose-gc',
  ...compilerFlags,
]

/** For the main process of a run. It computes little, so a larger young generation gains it nothing. */
export function keepHeapSmall(): void {
  setFlagsFromString(growthFlag)
  setFlagsFromString('--semi-space-growth-factor=1')
}
