import type { FoundImage } from '../../contract/folder'
import { type Phase, phaseOfAgent, statementsIn } from './contrast-words'

export interface PhaseDecision {
  readonly phase: Phase
  /** Why the phase is only a guess. Null if it is certain. */
  readonly doubt: string | null
}

/** What the name and header of one series say about contrast. */
export interface Evidence {
  readonly image: FoundImage
  /** The phase that the name states clearly. */
  readonly name?: Phase | 'both'
  /** The phase that the name only suggests. */
  readonly hint?: Phase
  readonly header?: Phase
}

/**
 * A perfusion series counts as after contrast: it is taken during the injection, so all later
 * series are enhanced.
 */
export function evidenceOf(image: FoundImage, isPerfusion: boolean): Evidence {
  const statements = statementsIn(image.name || (image.protocol ?? ''))
  const firm = statements.filter(({ isFirm }) => isFirm).at(0)?.phase
  const isMixed = firm && statements.some(({ phase }) => phase !== firm)
  return {
    image,
    name: isPerfusion ? 'after' : isMixed ? 'both' : firm,
    hint: statements.at(0)?.phase,
    header: phaseOfAgent(image.contrastAgent ?? ''),
  }
}

/** Negative if `a` was acquired first, and 0 if the order is unknown. */
function compareTimes({ image: a }: Evidence, { image: b }: Evidence): number {
  const seconds = (a.startSeconds ?? NaN) - (b.startSeconds ?? NaN)
  if (seconds) return seconds
  // A reformatted series is numbered when it is computed, which may be long after acquisition.
  if (a.isDerived || b.isDerived || !a.seriesNumber || !b.seriesNumber) return 0
  return a.seriesNumber - b.seriesNumber
}

const isEnhanced = ({ name, header }: Evidence): boolean =>
  name === 'after' || (name === undefined && header === 'after')

/**
 * Decides whether a T1-weighted scan is before or after contrast, from its name, its header and its
 * order among the exam's series.
 */
export function decideContrastPhase(scan: Evidence, exam: readonly Evidence[]): PhaseDecision {
  const { image, name, hint, header } = scan
  const others = exam.filter((other) => other !== scan)
  const earlier = others.filter((other) => compareTimes(other, scan) < 0)
  const later = others.filter((other) => compareTimes(other, scan) > 0)
  const sure = (phase: Phase): PhaseDecision => ({ phase, doubt: null })

  // Some scanners and archives copy the agent to every series of an exam, even the pre-contrast
  // ones.
  const agentIsEverywhere =
    others.every((other) => other.header === 'after') &&
    later.some((other) => other.name === 'after') &&
    !earlier.some((other) => other.name === 'after')
  const followsInjection = earlier.some((other) =>
    agentIsEverywhere ? other.name === 'after' : isEnhanced(other),
  )
  const precedesUnenhanced = later.some((other) => other.name === 'before')

  if (name === 'both') {
    return { phase: header ?? 'after', doubt: 'its name says both before and after contrast' }
  }
  if (name === 'before') {
    if (header === 'after' && !agentIsEverywhere)
      return { phase: name, doubt: 'its name says before contrast, but its header names an agent' }
    if (followsInjection)
      return {
        phase: name,
        doubt: 'its name says before contrast, but it follows an enhanced series',
      }
    return sure(name)
  }
  if (name === 'after') {
    if (header === 'before')
      return {
        phase: name,
        doubt: 'its name says after contrast, but its header says that none was given',
      }
    if (precedesUnenhanced && header !== 'after')
      return {
        phase: name,
        doubt: 'its name says after contrast, but an unenhanced series follows it',
      }
    return sure(name)
  }
  if (header === 'after') {
    if (hint === 'before' || precedesUnenhanced || (agentIsEverywhere && hint !== 'after'))
      return {
        phase: 'before',
        doubt: 'its header names an agent, but it seems to precede the injection',
      }
    return sure(header)
  }
  if (followsInjection) {
    if (hint === 'after' && !header) return sure(hint)
    return {
      phase: header ?? 'after',
      doubt: 'it names no agent, but it follows an enhanced series',
    }
  }
  if (hint === 'after' || (hint && !header))
    return { phase: hint, doubt: `its name may mean ${hint} contrast` }
  // In a file name, a plain "t1" means the unenhanced scan, as in BraTS and BIDS.
  if (!image.dicom || header === 'before' || precedesUnenhanced) return sure('before')
  // The exam marks its enhanced series, and this series does not come after any of them.
  if ((image.isDerived ? later : others).some(isEnhanced)) return sure('before')
  return { phase: 'before', doubt: 'nothing says whether contrast was given' }
}
