import type { Cohort, Scores } from '../../contract/results'
import type { Row } from './charts/rows'
import type { Canvas, Figure } from './figure'
import { figure, fullWidth, grid, heading, type Panel, stack } from './panel'
import { scoreChart } from './results/performance'
import {
  calibrationChart,
  confusionChart,
  rocAveraging,
  rocPanels,
  type Scored,
  shownClasses,
} from './results/scores'

/** The lower part of the figure. */
interface Detail {
  readonly caption: string
  readonly draw: (canvas: Canvas) => Panel
}

interface Summary {
  readonly cohort: Pick<Cohort, 'kind' | 'classes'>
  /** The model first. The rest are drawn in grey. */
  readonly rows: readonly Row[]
  /** What the rows are, for the caption. */
  readonly rowsCaption: string
  /** The model, and then the models that it is compared with. */
  readonly procedures: readonly Scored[]
  /** For survival. */
  readonly curves?: Detail
}

/** ROC panels for more classes would need a second row. */
const maxRocPanels = 3

const titled = (canvas: Canvas, title: string, panel: Panel): Panel =>
  stack(canvas, heading(canvas, title, panel.width), panel)

function classDetail(procedures: readonly Scored[], scores: Scores): Detail | undefined {
  if (scores.kind !== 'classes') return undefined
  const classes = shownClasses(scores)
  if (classes.length > maxRocPanels) {
    return {
      caption: '(B) Counts of observed against predicted classes.',
      draw: (canvas) =>
        titled(canvas, 'B. Confusion matrix', confusionChart(canvas, scores, fullWidth / 2)),
    }
  }
  const roc = (canvas: Canvas): Panel =>
    titled(canvas, 'B. ROC curves', rocPanels(canvas, procedures))
  if (classes.length > 1)
    return {
      caption: `(B) Each class against the rest, with its AUC.${rocAveraging(procedures)}`,
      draw: roc,
    }
  const [positive] = classes
  return {
    caption: `(B) ROC curves for "${positive.name}", each with its AUC.${rocAveraging(procedures)} (C) Calibration, in groups of about equal size.`,
    draw: (canvas) => {
      const calibration = calibrationChart(canvas, { ...positive, name: '' }, fullWidth / 2)
      return grid(canvas, [roc(canvas), titled(canvas, 'C. Calibration', calibration)], 2)
    },
  }
}

/**
 * The main figure: the model's discrimination beside that of the compared models, and their curves.
 */
export function summaryFigure({ cohort, rows, rowsCaption, procedures, curves }: Summary): Figure {
  const survival = curves && {
    caption: `(B) ${curves.caption}`,
    draw: (canvas: Canvas) => titled(canvas, 'B. Survival by predicted risk', curves.draw(canvas)),
  }
  const detail = classDetail(procedures, procedures[0].scores) ?? survival
  const caption = detail ? `(A) ${rowsCaption} ${detail.caption}` : rowsCaption
  return figure(
    { id: 'summary', title: 'The main result', caption, section: 'performance' },
    (canvas) => {
      const coloured = rows.map((row, n) => (n > 0 ? { ...row, colour: canvas.theme.muted } : row))
      const chart = scoreChart(canvas, { cohort }, coloured)
      return detail
        ? grid(canvas, [titled(canvas, 'A. Discrimination', chart), detail.draw(canvas)], 1)
        : chart
    },
  )
}
