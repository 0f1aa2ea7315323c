import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import { type Figure, printTheme, windowTheme } from '../../../main/report/figures/figure'
import { invoke } from '../../api/invoke'
import { ExhibitCard } from './exhibit-card'

export function FigureCard({
  figure,
  onSample,
}: {
  figure: Figure
  onSample?: (name: string) => void
}): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  useLayoutEffect(
    () => frame.current?.replaceChildren(figure.render({ document, theme: windowTheme })),
    [figure],
  )
  const save = (outPath: string): Promise<void> => {
    const svg = new XMLSerializer().serializeToString(
      figure.render({ document, theme: printTheme }),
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
