import { type ReactNode, useState } from 'react'
import { type Action, croppedLabel } from '../../../main/engine/editing/paint'
import { betweenSlices, filledSlice, islandsOf, smoothed } from '../../../main/engine/editing/tidy'
import { dilate, erode, fillHoles } from '../../../main/engine/image/morphology'
import { planes } from '../../../main/engine/image/orient'
import type { Label, Mask, Vec3 } from '../../../main/engine/image/volume'
import { Button } from '../../components/controls/button'
import { Menu } from '../../components/controls/menu'
import { NumberField } from '../../components/controls/number-field'
import { showHint } from '../../components/feedback/toasts'
import type { Session } from '../editing/session'
import { applyMask, changeWhole, reshape } from '../editing/tools'
import { setView } from '../view'

interface TidyProps {
  readonly session: Session
  readonly label: Label
  readonly cursorMm: Vec3
}

/** Actions on a whole label. */
export function TidyActions({ session, label, cursorMm }: TidyProps): ReactNode {
  const [islandMl, setIslandMl] = useState(0.5)
  const [marginMm, setMarginMm] = useState(2)
  const tidy = (action: Action, make: (mask: Mask) => Mask, ifNothing: string) => (): void =>
    changeWhole(() => {
      const mask = croppedLabel(session.segmentation, label)
      if (mask) applyMask(make(mask), action, ifNothing)
      else showHint(ifNothing)
    })
  const byMargin = (change: (mask: Mask, mm: number) => Mask) => (): void =>
    changeWhole(() => {
      const mask = croppedLabel(session.segmentation, label, 2 * marginMm)
      if (!mask || reshape(mask, change(mask, marginMm)) === 0)
        showHint('Nothing changed. Try a larger margin.')
    })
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
      <div className="row">
        <Button onPress={tidy('fill', fillHoles, 'There are no empty holes.')}>Fill holes</Button>
        <Menu
          items={planes.map((plane) => ({
            label: `In this ${plane} slice`,
            onAction: tidy(
              'fill',
              (mask) => filledSlice(mask, plane, cursorMm),
              'This slice has no empty holes.',
            ),
          }))}
        >
          <Button>In one slice</Button>
        </Menu>
      </div>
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
      <div className="row">
        <Menu
          items={[
            { label: 'Smooth', onAction: byMargin(smoothed) },
            { label: 'Widen', onAction: byMargin(dilate) },
            { label: 'Shrink', onAction: byMargin(erode) },
          ]}
        >
          <Button>Smooth or resize by</Button>
        </Menu>
        <NumberField
          label="Margin in mm"
          hideLabel
          minValue={0}
          maxValue={30}
          value={marginMm}
          onChange={(mm) => setMarginMm(mm || 0)}
        />
        mm
      </div>
      <Button onPress={tidy('erase', (mask) => mask, 'It is empty already.')}>
        Clear this label
      </Button>
      {session.header.kind === 'tumour' && (
        <Button onPress={() => setView({ tab: 'overlay', overlaySource: 'mirror' })}>
          Mirror to the other side…
        </Button>
      )}
    </section>
  )
}
