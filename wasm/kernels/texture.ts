// Texture matrices and their sums. main/engine/features/texture/patch.ts is the only caller.
// Imports its memory.
export { beginMatrix } from './texture/cells'
export { summariseCooccurrences } from './texture/cooccurrence-summary'
export { depths, levels, offsets, reserve, results, scratch, tones, zones } from './texture/memory'
export { addDependences, sumToneDifferences } from './texture/neighbours'
export { preparePackings } from './texture/packings'
export { expectPairs } from './texture/joint-pairs'
export { addPairs } from './texture/pairs'
export { selectPatch, spreadLevels } from './texture/patch'
export { addRuns } from './texture/runs'
export { summariseSizes } from './texture/size-summary'
export { prepareLogarithms } from './texture/tally'
export { addZones } from './texture/zones'
