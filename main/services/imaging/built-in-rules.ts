import type * as z from 'zod'
import { brainMask, ignored, type sequenceRule, tumourMask } from '../../contract/folder'

const t1 = 't1*|*t1|*t1w|*t1wi|cet1*|mprage*|mp rage|*spgr*|bravo*|tfl3d*'
const t2 = 't2*|*t2|*t2w'
const flair = '*flair*|t2f|dark fluid|darkfluid|da fl'
const shortTimes = { repetitionTimeMs: [1, 900], echoTimeMs: [0.5, 30] } satisfies Partial<Rule>

type Rule = z.input<typeof sequenceRule>

/**
 * The first rule that matches decides. A match on timings alone is marked as unsure. Here `t1` is
 * any T1-weighted scan: `decideContrastPhase` later uses the whole exam to decide whether it is
 * `t1ce`.
 */
export const builtInRules: Rule[] = [
  { sequence: brainMask, words: ['brainmask*|brain mask|brain seg*|bet mask'] },
  { sequence: ignored, words: ['parenchyma'] },
  {
    sequence: tumourMask,
    words: ['seg|segm|segmentation*|dseg|mask*|label*|roi|truth|glistrboost*|gtv'],
  },
  {
    sequence: ignored,
    words: [
      '*localizer*|*localiser*|loc|*scout*|survey|calibration|*mip|sub|subtraction|screen save|screensave|phoenix*|field map*|fieldmap*|defacemask',
    ],
  },
  // Other diffusion maps (eADC, FA) also have "diff" or "ADC" in their names, so ignore them first.
  {
    sequence: ignored,
    words: ['eadc|exp|exponential|fa|colfa', '*adc|diff*|dwi*'],
    dynamic: false,
  },
  { sequence: 'adc', words: ['adc*|dadc*|apparent diffusion'] },
  { sequence: 'dsc', words: ['dsc*'], dynamic: true },
  { sequence: 'dce', words: ['dce*'], dynamic: true },
  { sequence: 'dce', words: ['perf*|pwi', t1], dynamic: true, sure: false },
  { sequence: 'dsc', words: ['perf*|pwi'], dynamic: true },
  { sequence: 'dwi', words: ['dwi*|diff*|trace*'], dynamic: false },
  { sequence: 'swi', words: ['swi|swan'] },
  { sequence: ignored, words: ['t2star*|t2 star|t2 gre|t2 ffe|hemo|t1map|t2map|map'] },
  // "T1 FLAIR" is T1-weighted, so the `t1` rules come before the plain `flair` rule.
  { sequence: 'flair', words: [flair, t2] },
  { sequence: 't1', words: [t1], dynamic: false },
  { sequence: 't1', words: [flair], inversionTimeMs: [400, 1300], sure: false },
  { sequence: 'flair', words: [flair] },
  { sequence: 'flair', words: [t2], inversionTimeMs: [1500, 3200], sure: false },
  { sequence: ignored, words: [t2], echoTimeMs: [0.5, 45] },
  { sequence: 't2', words: [t2], dynamic: false },
  { sequence: 'flair', inversionTimeMs: [1500, 3200], echoTimeMs: [70, 600], sure: false },
  { sequence: 'dsc', dynamic: true, contrast: true, echoTimeMs: [15, 90], sure: false },
  {
    sequence: 't2',
    dynamic: false,
    repetitionTimeMs: [2000, 20_000],
    echoTimeMs: [70, 600],
    sure: false,
  },
  { sequence: 't1', dynamic: false, ...shortTimes, sure: false },
]
