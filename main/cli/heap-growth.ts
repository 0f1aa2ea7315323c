import { setFlagsFromString } from 'node:v8'

/**
 * By default V8 lets its heap grow to several times what was live at the last collection, which
 * multiplies whatever a large cohort holds.
 */
const growthFlag = '--heap-growing-percent=20'

/**
 * Keep each worker's young generation at Node 20's size, since Node 24 lets it grow much larger.
 * The workers already fill the cores, so parallel garbage collection only adds cost.
 */
export const workerHeapFlags = [growthFlag, '--max-semi-space-size=16', '--single-threaded-gc']

/** For the main process of a run. It computes little, so a larger young generation gains it nothing. */
export function keepHeapSmall(): void {
  setFlagsFromString(growthFlag)
  setFlagsFromString('--semi-space-growth-factor=1')
}
