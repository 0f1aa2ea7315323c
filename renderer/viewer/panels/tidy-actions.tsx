import { type ReactNode, useState } from 'react'
import { type Action, croppedLabel } from '../../../main/engine/editing/paint'
import { betweenSlices, islandsOf } from '../../../main/engine/editing/tidy'
import { fillHoles } from '../../../main/engine/image/morphology'
import { planes } from '../../../main/engine/image/orient'
import type { Label, Mask } from '../../../main/engine/image/volume'
import { Button } from '../../components/button'
import { Menu } from '../../components/menu'
import { NumberField } from '../../components/number-field'
import { showDone } from '../../components/toasts'
import type { Session } from '../editing/editor'
import { applyMask } from '../editing/tools'
import { setView } from '../view'

/** What can be done to the whole of one label. */
export function TidyActions({ session, label }: { session: Session; label: Label }): ReactNode {
  const [islandMl, setIslandMl] = useState(0.5)
  const tidy = (action: Action, make: (mask: Mask) => Mask, ifNothing: string) => (): void => {
    const mask = croppedLabel(session.segmentation, label)
    if (mask) applyMask(make(mask), action, ifNothing)
    else showDone(ifNothing)
  }
  return (
    <section>
      <h2 className="eyebrow truncate">All of {label.name}</h2>
      <Menu
        items={planes.map((plane) => ({
          label: `Between ${plane} slices`,
          onAction: tidy(
            'fill',
            (mask) => betweenSlices(mask, plane),
            `No empty ${plane} slice lies between two drawn ones.`,
          ),
        }))}
      >
        <Button>Interpolate between slices</Button>
      </Menu>
      <Button onPress={tidy('fill', fillHoles, 'There are no empty holes.')}>Fill holes</Button>
      <div className="row">
        <Button
          onPress={tidy(
            'erase',
            (mask) => islandsOf(mask, 1000 * islandMl),
            'There are no islands that small.',
          )}
        >
          Remove islands under
        </Button>
        <NumberField
          label="Island volume in ml"
          hideLabel
          minValue={0}
          value={islandMl}
          onChange={(ml) => setIslandMl(ml || 0)}
        />
        ml
      </div>
      {session.header.kind === 'tumour' && (
        <Button onPress={() => setView({ tab: 'overlay', overlaySource: 'mirror' })}>
          Mirror to the other side…
        </Button>
      )}
    </section>
  )
}
