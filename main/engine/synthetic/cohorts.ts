import type { Random } from '../statistics/random'
import type { LesionTraits } from './scans'
import type { AnatomicalSequence } from './tissues'

/** A synthetic cohort with the data that a template needs, and a known difference planted in it. */
export interface CohortDesign {
  readonly patients: number
  readonly sequences: readonly (AnatomicalSequence | 'dsc')[]
  /** The variable that names each patient's class, and how far each class shifts the traits' logs. */
  readonly variable: string
  readonly classes: Readonly<Record<string, Partial<LesionTraits>>>
  /** A second variable, unrelated to anything. */
  readonly subgroup?: { readonly variable: string; readonly levels: readonly string[] }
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

export interface SyntheticPatient {
  readonly traits: LesionTraits
  /** The patient's cells of the manifest, by column. */
  readonly clinical: Readonly<Record<string, string | number>>
}

/** `effect` scales every planted difference: at 0 the images say nothing of class or survival. */
export function syntheticPatient(
  design: CohortDesign,
  index: number,
  effect: number,
  random: Random,
): SyntheticPatient {
  const classes = Object.entries(design.classes)
  const [className, shifts] = classes[index % classes.length]
  const trait = (name: keyof LesionTraits): number =>
    Math.exp(effect * (shifts[name] ?? 0) + 0.15 * random.normal())
  const traits = {
    grainMm: 4.5 * trait('grainMm'),
    heterogeneity: trait('heterogeneity'),
    vascularity: trait('vascularity'),
  }
  const age = Math.round(Math.min(85, Math.max(25, 58 + 11 * random.normal())))
  const logRisk = 0.012 * (age - 58) + 1.4 * (shifts.heterogeneity ?? 0)
  const deathDays = Math.ceil(260 * Math.exp(0.35 * random.normal() - logRisk))
  const followUpDays = Math.ceil(300 + 900 * random.uniform())
  const { subgroup } = design
  const round = Math.floor(index / classes.length)
  return {
    traits,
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
