export const anatomicalSequences = ['t1', 't1ce', 't2', 'flair'] as const
export type AnatomicalSequence = (typeof anatomicalSequences)[number]

/** What a scan can show of a tissue. Blood volume is relative to white matter's. */
export type Property = AnatomicalSequence | 'bloodVolume'

/** Brightness is relative to that of typical brain in the same sequence. */
// prettier-ignore
export const healthyTissues = {
  fluid: { t1: 0.3,  t1ce: 0.33, t2: 2.75, flair: 0.2,  bloodVolume: 0 },
  grey:  { t1: 0.88, t1ce: 0.93, t2: 1.16, flair: 1.14, bloodVolume: 2 },
  white: { t1: 1.2,  t1ce: 1.13, t2: 0.8,  flair: 0.88, bloodVolume: 1 },
} as const satisfies Record<string, Record<Property, number>>

type Mottled = readonly [mean: number, mottle: number]

/**
 * What is painted over the healthy brain, in this order. The lesion's means are near those of
 * public glioma scans. A negative mottle is dark where the other sequences are bright.
 */
// prettier-ignore
export const paintedTissues = {
  vessel:    { t1: [0.6, 0],      t1ce: [2.1, 0.2],    t2: [1, 0],       flair: [0.7, 0],     bloodVolume: [4, 0] },
  gliosis:   { t1: [1, 0],        t1ce: [1, 0],        t2: [1.5, 0],     flair: [1.6, 0],     bloodVolume: [0.8, 0] },
  oedema:    { t1: [0.88, -0.03], t1ce: [0.88, -0.03], t2: [1.95, 0.1],  flair: [2.1, 0.11],  bloodVolume: [0.8, 0.1] },
  tumour:    { t1: [0.72, -0.08], t1ce: [0.76, -0.08], t2: [2.05, 0.26], flair: [1.85, 0.18], bloodVolume: [1.2, 0.2] },
  enhancing: { t1: [0.86, -0.06], t1ce: [1.72, 0.27],   t2: [1.6, -0.2],  flair: [1.8, -0.18], bloodVolume: [2, 0.55] },
  necrosis:  { t1: [0.64, -0.07], t1ce: [0.7, -0.11],  t2: [2.45, 0.3],  flair: [1.6, -0.24], bloodVolume: [0.3, 0.05] },
} as const satisfies Record<string, Record<Property, Mottled>>

export type PaintedTissue = keyof typeof paintedTissues

export const lesionTissues: readonly PaintedTissue[] = ['oedema', 'tumour', 'enhancing', 'necrosis']
