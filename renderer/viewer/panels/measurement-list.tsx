import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from 'react-aria-components'
import { along, between } from '../../../main/engine/editing/vectors'
import { IconButton } from '../../components/controls/button'
import { planeNames } from '../drawing/annotations'
import { measurementText } from '../rulers'
import { setView, type Sketch, useView } from '../view'

function goTo({ plane, pointsMm: [from, to] }: Sketch): void {
  setView({ plane, cursorMm: along(from, between(from, to), 0.5) })
}

/** Lists all the measurements, with a link to each, since each is drawn only on its slice. */
export function MeasurementList(): ReactNode {
  const rulers = useView((view) => view.rulers)
  if (rulers.length === 0) return null
  return (
    <section>
      <h2 className="eyebrow">Measurements</h2>
      <ul aria-label="Measurements">
        {rulers.map((ruler, place) => (
          <li key={place} className="row tight">
            <Button className="label-row grow" onPress={() => goTo(ruler)}>
              <div className="number">{measurementText(ruler.pointsMm)}</div>
              <div className="field-help">{planeNames[ruler.plane]}</div>
            </Button>
            <IconButton
              small
              icon={X}
              label={`Remove measurement ${place + 1}`}
              onPress={() => setView({ rulers: rulers.toSpliced(place, 1) })}
            />
          </li>
        ))}
      </ul>
      <p className="field-help">They last until you leave this exam. A saved picture keeps them.</p>
    </section>
  )
}
