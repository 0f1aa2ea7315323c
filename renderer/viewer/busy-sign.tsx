import { Loader } from 'lucide-react'
import type { ReactNode } from 'react'
import { useBusy } from './view'

/** Says what the viewer is working on. Its style keeps it hidden for the first 0.3 s. */
export function BusySign(): ReactNode {
  const work = useBusy((all) => all.at(-1))
  return (
    <div className="busy-sign" role="status">
      {work && (
        <span className="row">
          <Loader size={14} className="spin" /> {work.text}…
        </span>
      )}
    </div>
  )
}
