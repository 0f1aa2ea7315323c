import type { StoredSegmentation } from '../../contract/cohort'
import type { ReviewRow } from '../../contract/viewing'

type Finding = ReviewRow['findings'][number]

/** A predicted Dice under this flags an automatic mask. */
const leastDice = 0.7

/** Few brain tumours lie outside this range, in ml, with their oedema. */
const usualMl = [0.1, 350]

/** What can be said of an exam's main mask without reading it. A concern of 1 or more flags it. */
export function maskFindings(mask: StoredSegmentation | undefined, tumourMm3: number): Finding[] {
  const finding = (concern: number, summary: string): Finding => ({
    sequence: '',
    concern,
    summary,
  })
  if (!mask) return [finding(Number.MAX_VALUE, 'There is no segmentation.')]
  if (tumourMm3 === 0) return [finding(Number.MAX_VALUE, 'The segmenter found no tumour.')]
  const findings = []
  const { predictedDice } = mask.summary
  if (predictedDice !== undefined) {
    const summary = `The segmenter expects a Dice of ${predictedDice.toFixed(2)} for this mask.`
    findings.push(finding((1 - predictedDice) / (1 - leastDice), summary))
  }
  const ml = tumourMm3 / 1000
  if (ml < usualMl[0] || ml > usualMl[1]) {
    const size = ml < usualMl[0] ? 'small' : 'large'
    findings.push(
      finding(
        1,
        `The mask holds ${Number(ml.toPrecision(3))} ml, which is very ${size} for a tumour.`,
      ),
    )
  }
  return findings
}
