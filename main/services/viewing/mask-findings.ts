import type { StoredSegmentation } from '../../contract/cohort'
import { type ReviewRow, strayPiece } from '../../contract/viewing'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { contentKey } from '../content-key'
import type { Context } from '../context'

type Finding = ReviewRow['findings'][number]

/** A predicted Dice under this flags an automatic mask. */
const minPredictedDice = 0.7

/** Few brain tumours lie outside this range, in ml, with their oedema. */
const usualMl = [0.1, 350]

export const strayPiecesKey = (mask: StoredSegmentation): string =>
  contentKey('viewing.strayPieces/1', [mask.key, strayPiece])

/** Counts a mask's stray pieces, and caches the count for the Review screen. */
export async function checkPieces(
  context: Context,
  examId: number,
  mask: StoredSegmentation,
): Promise<void> {
  const workspace = context.workspace()
  const key = strayPiecesKey(mask)
  if ((await findDerived(workspace, key)) !== undefined) return
  const result = await context.run('viewing.strayPieces', { path: workspace.volumePath(mask.key) })
  await saveDerived(workspace, { key, examId, result })
}

/** The quality findings about an exam's main mask. A concern of 1 or more flags the exam. */
export function maskFindings(
  mask: StoredSegmentation | undefined,
  tumourMm3: number,
  strayPieces = 0,
): Finding[] {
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
    findings.push(finding((1 - predictedDice) / (1 - minPredictedDice), summary))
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
  if (strayPieces > 0) {
    const pieces = strayPieces === 1 ? 'One small piece lies' : `${strayPieces} small pieces lie`
    findings.push(finding(1, `${pieces} over ${strayPiece.apartMm} mm from the rest of the mask.`))
  }
  return findings
}
