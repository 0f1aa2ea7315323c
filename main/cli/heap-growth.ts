import { setFlagsFromString } from 'node:v8'

/**
 * By default V8 lets its heap grow to several times what was live at the last collection, which
 * multiplies whatever a large cohort holds.
 */
const growthFlag = '--heap-growing-percent=20'

/**
 * Node 24 would let the young generation of each worker grow far beyond Node 20's, which this is.
 * The workers fill the cores, so threads that share the collecting only add to its cost.
 */
export const workerHeapFlags = [growthFlag, '--max-semi-space-size=16', '--single-threaded-gc']

/** For the main process of a run. It computes little, so a larger young generation gains it nothing. */
export function keepHeapSmall(): void {
  setFlagsFromString(growthFlag)
  setFlagsFromString('--semi-space-growth-factor=1')
}
