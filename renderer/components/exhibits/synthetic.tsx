import { createContext, type ReactNode } from 'react'
import { useCall } from '../../api/hooks'

/** Whether the figures within show synthetic data. Each then says so, also when it is saved. */
export const SyntheticFigures = createContext(false)

export function FiguresOfRun({ id, children }: { id: number; children: ReactNode }): ReactNode {
  const { data: facts } = useCall('reports.facts', { id })
  return <SyntheticFigures value={facts?.synthetic ?? false}>{children}</SyntheticFigures>
}
