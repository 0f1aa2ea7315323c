import type { FlowStage } from '../../../contract/report'
import type { Canvas, Figure } from '../figure'
import { element, figure, label, type Panel } from '../panel'
import { counted, lineCount, linePx, wrap } from '../text'

const [stageWidth, sideLeft, sideWidth] = [250, 200, 400]
const maxReasons = 8

function flowChart(canvas: Canvas, stages: readonly FlowStage[]): Panel {
  const line = { fill: 'none', stroke: canvas.theme.ink }
  const spine = stageWidth / 2
  const nodes: Element[] = []
  const box = (text: string, x: number, y: number, width: number, centred: boolean): number => {
    const height = lineCount(text) * linePx + 13
    nodes.push(
      element(canvas, 'rect', { x, y, width, height, ...line }),
      label(canvas, text, x + (centred ? width / 2 : 8), y + 7, {
        'text-anchor': centred ? 'middle' : 'start',
      }),
    )
    return height
  }
  let y = 0
  stages.forEach(({ name, patients, excluded }, n) => {
    if (n > 0) {
      const top = y
      const reasons = excluded
        .slice(0, maxReasons)
        .map((own) => wrap(`${own.reason} (n = ${own.patients})`, sideWidth - 16, 3))
      if (excluded.length > maxReasons)
        reasons.push(`and ${counted(excluded.length - maxReasons, 'other reason')}`)
      const text = [`Excluded: ${stages[n - 1].patients - patients}`, ...reasons].join('\n')
      y += 24 + (excluded.length > 0 ? box(text, sideLeft, y + 12, sideWidth, false) : 0)
      const branch = excluded.length > 0 ? `M${spine},${(top + y) / 2}H${sideLeft}` : ''
      nodes.push(
        element(canvas, 'path', { d: `M${spine},${top}V${y - 6}${branch}`, ...line }),
        element(canvas, 'path', { d: `M${spine},${y}l-4,-7h8Z` }),
      )
    }
    y += box(
      `${wrap(name, stageWidth - 16, 3)}\n${counted(patients, 'patient')}`,
      0,
      y,
      stageWidth,
      true,
    )
  })
  const anyExcluded = stages.some(({ excluded }) => excluded.length > 0)
  return { nodes, width: anyExcluded ? sideLeft + sideWidth : stageWidth, height: y }
}

export function flowFigure(stages: readonly FlowStage[]): Figure {
  const caption =
    stages[0].patients > stages[stages.length - 1].patients
      ? 'A patient who was excluded for several reasons is counted under the first.'
      : 'No patient was excluded.'
  return figure(
    { id: 'patient-flow', title: 'Flow of patients', caption, section: 'cohort' },
    (canvas) => flowChart(canvas, stages),
  )
}
