import type { Label } from '../../engine/image/volume'

/** One label on the slices of a DICOM series. */
export interface DrawnSegment {
  readonly label: Label
  /** Red, green and blue, from 0 to 255. */
  readonly colour: readonly number[]
  /** The slices where it has pixels, each with a 1 for those pixels. */
  readonly frames: readonly { readonly slice: number; readonly pixels: Uint8Array }[]
}

/** How a segmentation was made, in DICOM's words. */
export type AlgorithmType = 'AUTOMATIC' | 'SEMIAUTOMATIC'
