export const tissueNames = [
  'air',
  'scalp',
  'skull',
  'fluid',
  'grey',
  'white',
  'oedema',
  'enhancing',
  'necrosis',
] as const

export type Tissue = (typeof tissueNames)[number]

export type AnatomicalSequence = 't1' | 't1ce' | 't2' | 'flair'

export interface TissueProperties extends Readonly<Record<AnatomicalSequence, number>> {
  /** Blood volume relative to white matter. */
  readonly bloodVolume: number
  /** The BraTS label, or 0. */
  readonly label: number
  /** The depth of the tissue's texture, as a share of its brightness. */
  readonly mottle: number
}

/** Brightness in arbitrary units, chosen to look like each sequence; not measured. */
// prettier-ignore
export const tissues: Readonly<Record<Tissue, TissueProperties>> = {
  air:       { t1: 0,   t1ce: 0,   t2: 0,    flair: 0,   bloodVolume: 0,   label: 0, mottle: 0 },
  scalp:     { t1: 760, t1ce: 800, t2: 480,  flair: 520, bloodVolume: 0.2, label: 0, mottle: 0.12 },
  skull:     { t1: 70,  t1ce: 80,  t2: 50,   flair: 40,  bloodVolume: 0,   label: 0, mottle: 0.2 },
  fluid:     { t1: 130, t1ce: 140, t2: 1000, flair: 90,  bloodVolume: 0,   label: 0, mottle: 0.03 },
  grey:      { t1: 400, t1ce: 430, t2: 560,  flair: 500, bloodVolume: 2,   label: 0, mottle: 0.03 },
  white:     { t1: 560, t1ce: 560, t2: 380,  flair: 380, bloodVolume: 1,   label: 0, mottle: 0.02 },
  oedema:    { t1: 430, t1ce: 440, t2: 760,  flair: 780, bloodVolume: 0.8, label: 2, mottle: 0.06 },
  enhancing: { t1: 400, t1ce: 760, t2: 640,  flair: 690, bloodVolume: 2,   label: 4, mottle: 0.14 },
  necrosis:  { t1: 310, t1ce: 350, t2: 850,  flair: 620, bloodVolume: 0.3, label: 1, mottle: 0.1 },
}

export function isBrain(tissue: Tissue): boolean {
  return tissue !== 'air' && tissue !== 'scalp' && tissue !== 'skull'
}
