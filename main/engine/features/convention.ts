export const conventions = ['ibsi', 'pyradiomics'] as const

export type Convention = (typeof conventions)[number]
