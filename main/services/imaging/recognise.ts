import {
  brainMask,
  type FoundImage,
  sequenceRules,
  type SequenceRule,
  tumourMask,
} from '../../contract/folder'
import { builtInRules } from './built-in-rules'
import { evidenceOf, decideContrastPhase } from './contrast-evidence'
import { recogniser } from './sequence-rules'

export interface Recognition {
  /** Null if no rule matches the image. */
  readonly sequence: string | null
  /** Why the sequence is only a guess. Null if it is certain. */
  readonly doubt: string | null
}

export const isMask = (sequence: string | null): boolean =>
  sequence === tumourMask || sequence === brainMask

const forMasks = ({ sequence }: SequenceRule): boolean => isMask(sequence)

function byRule(rule: SequenceRule | undefined, { tags }: FoundImage): Recognition {
  if (!rule) return { sequence: null, doubt: null }
  const { sequence, sure } = rule
  if ((tags.Modality ?? 'MR') !== 'MR') return { sequence, doubt: 'it is not an MR scan' }
  return { sequence, doubt: sure ? null : 'the rule that it matches is only a guess' }
}

/**
 * Returns a function that finds the sequence of each image of an exam. The user's rules are tried
 * before the built-in rules.
 */
export function examRecogniser(
  userRules: readonly SequenceRule[],
): (images: readonly FoundImage[]) => Recognition[] {
  const builtIn = sequenceRules.parse(builtInRules)
  const userRule = recogniser(userRules)
  const segmentationRule = recogniser([...userRules, ...builtIn].filter(forMasks))
  const maskRule = recogniser(builtIn.filter(forMasks))
  const scanRule = recogniser(builtIn.filter((rule) => !forMasks(rule)))

  // In a DICOM series name, "seg" may mean segmented k-space, and "mask" the first scan of a
  // subtraction.
  const byBuiltInRules = (image: FoundImage): Recognition => {
    const [mask, scan] = [maskRule(image), scanRule(image)]
    if (!mask || !scan || !image.dicom) return byRule(mask ?? scan, image)
    if (!image.isDerived) return byRule(scan, image)
    return { sequence: mask.sequence, doubt: 'its name fits both a mask and a scan' }
  }

  return (images) => {
    const found = images.map((image): Recognition & { isBuiltIn?: true } => {
      if (image.isSegmentation)
        return { sequence: segmentationRule(image)?.sequence ?? tumourMask, doubt: null }
      const rule = userRule(image)
      return rule ? byRule(rule, image) : { ...byBuiltInRules(image), isBuiltIn: true }
    })
    const evidence = images.map((image, at) =>
      evidenceOf(image, ['dsc', 'dce'].includes(found[at].sequence ?? '') && !!image.dicom),
    )
    // Only DICOM series have an acquisition order, so only they are evidence about each other.
    const series = evidence.filter(({ image }, at) => image.dicom && !isMask(found[at].sequence))
    return found.map(({ sequence, doubt, isBuiltIn }, at) => {
      if (!isBuiltIn || sequence !== 't1') return { sequence, doubt }
      const verdict = decideContrastPhase(evidence[at], images[at].dicom ? series : [])
      return { sequence: verdict.phase === 'after' ? 't1ce' : 't1', doubt: doubt ?? verdict.doubt }
    })
  }
}
