import { createContext, type ReactNode } from 'react'
import { useCall } from '../../api/hooks'

/**
 * Whether the figures inside show synthetic data. Each is then marked, on screen and when saved.
 */
export const SyntheticFigures = createContext(false)

export function FiguresOfRun({ id, children }: { id: number; children: ReactNode }): ReactNode {
  const { data: facts } = useCall('reports.facts', { id })
  return <SyntheticFigures value={facts?.synthetic ?? false}>{children}</SyntheticFigures>
}
