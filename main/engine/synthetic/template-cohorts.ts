import type { Random } from '../statistics/random'
import { clamp, type SyntheticPatient, usualTraits } from './patient'
import type { Scanner } from './scans'

type PlantedTrait = 'grainMm' | 'heterogeneity' | 'vascularity'

/** A synthetic cohort with the data that a template needs, and a known difference planted in it. */
export interface CohortDesign {
  readonly patients: number
  readonly sequences: SyntheticPatient['sequences']
  /** The variable that names each patient's class, and how far each class shifts the traits' logs. */
  readonly variable: string
  readonly classes: Readonly<Record<string, Partial<Record<PlantedTrait, number>>>>
  /** A second variable, unrelated to anything. */
  readonly subgroup?: { readonly variable: string; readonly levels: readonly string[] }
}

const scanner: Scanner = {
  spacingMm: [1.2, 1.2, 3],
  gain: 450,
  noise: 0.025,
  shading: 0.04,
  contrast: 1,
}

const glioma: CohortDesign = {
  patients: 24,
  sequences: ['t1ce', 'flair'],
  variable: 'grade',
  classes: { LGG: { heterogeneity: -0.3 }, HGG: { heterogeneity: 0.3 } },
}

export const cohortDesigns: Readonly<Record<string, CohortDesign>> = {
  'tumour-regions': glioma,
  'tumour-volumes': { ...glioma, patients: 12, sequences: ['t1ce'] },
  'gbm-phenotypes': glioma,
  'gbm-survival': {
    ...glioma,
    patients: 40,
    sequences: ['flair'],
    classes: { LGG: { heterogeneity: -0.5 }, HGG: { heterogeneity: 0.5 } },
  },
  'texture-3d-vs-2d': {
    patients: 30,
    sequences: ['t1', 't2'],
    variable: 'diagnosis',
    classes: {
      medulloblastoma: { grainMm: -0.5, heterogeneity: 0.4 },
      ependymoma: { grainMm: 0.4, heterogeneity: 0.4 },
      'pilocytic astrocytoma': { heterogeneity: -0.3 },
    },
  },
  'dsc-grading': {
    patients: 20,
    sequences: ['flair', 'dsc'],
    variable: 'grade',
    classes: { LGG: { vascularity: -0.3 }, HGG: { vascularity: 0.5, heterogeneity: 0.3 } },
  },
  'necrosis-vs-recurrence': {
    patients: 24,
    sequences: ['t1ce', 't2', 'flair'],
    variable: 'diagnosis',
    classes: { necrosis: { grainMm: 0.3 }, recurrence: { grainMm: -0.3, heterogeneity: 0.3 } },
    subgroup: { variable: 'origin', levels: ['primary', 'metastatic'] },
  },
}

/** `effect` scales every planted difference: at 0 the images say nothing of class or survival. */
export function templatePatient(
  design: CohortDesign,
  index: number,
  effect: number,
  random: Random,
): SyntheticPatient {
  const classes = Object.entries(design.classes)
  const [className, shifts] = classes[index % classes.length]
  const trait = (name: PlantedTrait): number =>
    Math.exp(effect * (shifts[name] ?? 0) + 0.15 * random.normal())
  const usual = usualTraits(random.fork('tumour'))
  const traits = {
    ...usual,
    // Thin enough to leave necrosis in the smallest tumour, since some templates need all three labels.
    rimMm: 0.85 * usual.rimMm,
    grainMm: usual.grainMm * trait('grainMm'),
    heterogeneity: trait('heterogeneity'),
    vascularity: trait('vascularity'),
  }
  const age = Math.round(clamp(58 + 11 * random.normal(), 25, 85))
  const logRisk = 0.012 * (age - 58) + 1.4 * (shifts.heterogeneity ?? 0)
  const deathDays = Math.ceil(260 * Math.exp(0.35 * random.normal() - logRisk))
  const followUpDays = Math.ceil(300 + 900 * random.uniform())
  const { subgroup } = design
  const round = Math.floor(index / classes.length)
  return {
    site: 'main',
    scanner,
    sequences: design.sequences,
    age,
    visits: [{ name: 'baseline', traits, isOutlined: true }],
    clinical: {
      age,
      sex: random.integer(2) ? 'F' : 'M',
      [design.variable]: className,
      ...(subgroup && { [subgroup.variable]: subgroup.levels[round % subgroup.levels.length] }),
      survival_days: Math.min(deathDays, followUpDays),
      event: Number(deathDays <= followUpDays),
    },
  }
}
