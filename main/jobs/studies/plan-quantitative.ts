import { message, someOf } from '../../contract/messages'
import { settingsFor } from '../../contract/preprocessing'
import type { Recipe } from '../../contract/study'
import { regionSequences } from '../../engine/regions/settings'
import { allSequences, seriesSequences } from '../../engine/study/protocol'
import type { Findings } from './findings'

/** The usual names of maps whose values mean the same from one scan to the next. */
const mapNames = [
  // Diffusion
  /^(e|d|n|r|dwi|dti|mean|min)?adc|^(dti|dki)?(diffusivity|anisotropy|fa|md|ad|rd|mk|kurtosis)(maps?)?$/,
  /^apparentdiffusion/,
  // Perfusion and permeability
  /^([nrc]{0,2}|rel|norm|corr|dsc|asl)cb[vf]|^(dce)?ktrans|^blood(volume|flow)$|^(r|rel)?(mtt|ttp|tmax|psr|kep|ve|vp|iauc)(maps?)?$/,
  // Relaxometry, susceptibility, transfer, PET and CT
  /^(qsm|mtr|aptw?|suvr?|tbr|pet|ct)(maps?)?$/,
  /^(t1|t2|r1|r2|pd)?(star)?maps?$/,
]

function isNamedLikeMap(sequence: string): boolean {
  const words = sequence.match(/[a-z0-9]+/g) ?? []
  // A name may be written as two words, as `k_trans` is.
  const pairs = words.slice(1).map((word, n) => words[n] + word)
  return [...words, ...pairs].some((word) => mapNames.some((pattern) => pattern.test(word)))
}

/** Decides which sequences are quantitative maps, and exempts them from N4 and standardisation. */
export function markQuantitativeMaps(recipe: Recipe, { notes }: Findings): Recipe {
  const { preprocessing, sequenceNames } = recipe
  const dynamic = seriesSequences(recipe)
  const still = allSequences(recipe).filter((name) => !dynamic.includes(name))
  const isMap = (name: string): boolean =>
    recipe.quantitative?.includes(name) ??
    isNamedLikeMap(`${name} ${sequenceNames.find(({ study }) => study === name)?.cohort ?? ''}`)
  const quantitative = still.filter(isMap)
  if (quantitative.length === 0) return recipe

  const asked = preprocessing.bySequence ?? []
  const exempt = quantitative.map((sequence) => {
    const own = asked.find((entry) => entry.sequence === sequence)
    return {
      sequence,
      biasCorrection: own?.biasCorrection ?? 'never',
      standardisation: own?.standardisation ?? 'none',
    }
  })
  const untouched = exempt
    .filter((own) => own.biasCorrection === 'never' && own.standardisation === 'none')
    .map(({ sequence }) => sequence)
  if (untouched.length > 0) {
    notes.push(
      `Quantitative maps keep their units, and are not bias-corrected, standardised or normalised: ${someOf(untouched)}.`,
    )
  }
  const bySequence = [
    ...asked.filter(({ sequence }) => !quantitative.includes(sequence)),
    ...exempt,
  ]
  return { ...recipe, quantitative, preprocessing: { ...preprocessing, bySequence } }
}

/**
 * Requires standardised scans for habitats. Clusters of raw MRI would follow each scanner's gain,
 * not the tissue.
 */
export function checkHabitats(
  { regions, preprocessing, quantitative }: Recipe,
  { problems }: Findings,
): void {
  const arbitrary = regionSequences(regions.filter(({ use }) => use === 'habitat')).filter(
    (name) =>
      !quantitative?.includes(name) && settingsFor(preprocessing, name).standardisation === 'none',
  )
  if (arbitrary.length === 0) return
  problems.push(
    message(
      `Habitats need values that mean the same in every scan, and these sequences are not standardised: ${someOf(new Set(arbitrary))}.`,
      {
        action: 'Standardise the scans',
        setting: 'preprocessing.standardisation',
        value: 'zscore',
      },
    ),
  )
}
