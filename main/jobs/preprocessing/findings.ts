import type { Finding } from '../../contract/jobs/preprocessing'
import { probeShiftMm } from '../../engine/registration/similarity'

// Each concern is scaled to reach 1 at the limit that docs/reference/preprocessing.md gives for its measure.

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`

export function alignmentFinding(sharpness: number): Finding {
  return {
    measure: 'alignment',
    value: sharpness,
    concern: 2 ** ((0.05 - sharpness) / 0.05),
    summary:
      sharpness > 0
        ? `The fit is ${sharpness > 0.05 ? 'sound' : 'doubtful'}: moving it by ${probeShiftMm} mm makes the match ${percent(sharpness)} worse, and over 5% is sound.`
        : `The fit is probably wrong: moving it by ${probeShiftMm} mm gives a better match.`,
  }
}

/** For a rigid fit that stands in for the affine or B-spline fit that was asked for. */
export function keptRigid(finding: Finding): Finding {
  return {
    ...finding,
    concern: Math.max(1, finding.concern),
    summary: `One scan lacks part of the brain, so it was moved rigidly and not stretched. ${finding.summary}`,
  }
}

/** For a slab whose fit is sharp enough, but may be at the wrong part of the head. */
export function withUncertainPlace(finding: Finding): Finding {
  if (finding.concern >= 1) return finding
  return {
    ...finding,
    concern: 1,
    summary:
      'The fit is doubtful: a scan shows only part of the head, and more than one place may fit it.',
  }
}

export function atlasFinding(sharpness: number): Finding {
  const { summary, ...scores } = alignmentFinding(sharpness)
  return {
    ...scores,
    measure: 'atlasFit',
    summary: `An atlas was fitted to the head. ${summary}`,
  }
}

export function motionFinding(mm: number): Finding {
  const summary = `The head moved by up to ${mm.toFixed(1)} mm during the series.`
  return { measure: 'motion', value: mm, concern: mm / 5, summary }
}

export function brainVolumeFinding(ml: number): Finding {
  const summary = `The brain mask holds ${ml.toFixed(0)} ml.`
  return { measure: 'brainVolume', value: ml, concern: Math.abs(ml - 1450) / 500, summary }
}

export function tumourOutsideFinding(share: number): Finding {
  const summary =
    share === 0
      ? 'All of the tumour lies inside the brain mask.'
      : `${percent(share)} of the tumour lay outside the brain mask, and was added to it.`
  return { measure: 'tumourOutsideBrain', value: share, concern: share / 0.05, summary }
}

export function biasFinding(strength: number): Finding {
  const summary = `The bias field varies by ${percent(strength)} across the tissue.`
  return { measure: 'bias', value: strength, concern: strength / 0.8, summary }
}

export function coverageFinding(share: number): Finding {
  const summary = `The scan covers ${percent(share)} of the tumour.`
  return { measure: 'coverage', value: share, concern: (1 - share) / 0.02, summary }
}
