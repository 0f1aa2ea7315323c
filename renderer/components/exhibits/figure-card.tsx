import { createContext, type MouseEvent, type ReactNode, use, useLayoutEffect, useRef } from 'react'
import { type Figure, printTheme, windowTheme } from '../../../main/report/figures/figure'
import { invoke } from '../../api/invoke'
import { ExhibitCard } from './exhibit-card'
import { SyntheticFigures } from './synthetic'

/** Whether the figures inside belong to an out-of-date run. A saved figure is then marked. */
export const OutOfDateFigures = createContext(false)

export function FigureCard({
  figure,
  onSample,
}: {
  figure: Figure
  onSample?: (name: string) => void
}): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  const synthetic = use(SyntheticFigures)
  const outOfDate = use(OutOfDateFigures)
  useLayoutEffect(
    () =>
      frame.current?.replaceChildren(figure.render({ document, theme: windowTheme, synthetic })),
    [figure, synthetic],
  )
  const save = (outPath: string): Promise<void> => {
    const svg = new XMLSerializer().serializeToString(
      figure.render({ document, theme: printTheme, synthetic, outOfDate }),
    )
    return invoke('reports.saveFigure', { svg, outPath })
  }
  const open = ({ target }: MouseEvent): void => {
    const name = (target as Element).closest('[data-patient]')?.getAttribute('data-patient')
    if (name) onSample?.(name)
  }
  return (
    <ExhibitCard exhibit={figure} extensions={['svg', 'png']} save={save}>
      <div ref={frame} className={onSample ? 'drawing opens' : 'drawing'} onClick={open} />
    </ExhibitCard>
  )
}
