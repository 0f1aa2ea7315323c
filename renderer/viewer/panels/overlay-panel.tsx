import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import type { StoredSegmentation } from '../../../main/contract/cohort'
import type { Overlays } from '../../../main/contract/viewing'
import type { Vec3 } from '../../../main/engine/image/volume'
import { useWork } from '../../api/hooks'
import { Button } from '../../components/controls/button'
import { millilitres } from '../../components/data/format'
import { ErrorNotice, Notice } from '../../components/feedback/notice'
import { NumberField } from '../../components/controls/number-field'
import { Select } from '../../components/controls/select'
import { Slider } from '../../components/controls/slider'
import { regionColourOf } from '../drawing/colour-scale'
import { useEditor } from '../editing/editor'
import { endSession, saveMirrorShift } from '../editing/sessions'
import { type Scene, sequencesOnScreen, shownVersion } from '../scene'
import { setRange, setView, useView } from '../view'
import { RangeFields, shiftLabels, TripleFields } from './number-fields'
import { type OverlayRequest, overlaySources } from './overlay-sources'
import type { PanelProps } from './panel-props'

function Shown({ overlays, scene }: { overlays: Overlays; scene: Scene }): ReactNode {
  const view = useView()
  const { overlayNames, overlayOpacity } = view
  const areMaps = overlays.kind === 'maps'
  const map = areMaps ? scene.overlays.at(0) : undefined
  return (
    <section>
      <ListBox
        className="overlay-list"
        aria-label="Overlays"
        selectionMode={areMaps ? 'single' : 'multiple'}
        selectionBehavior={areMaps ? 'replace' : 'toggle'}
        disallowEmptySelection={areMaps}
        selectedKeys={overlayNames}
        onSelectionChange={(chosen) =>
          setView({
            overlayNames: overlays.items
              .map(({ name }) => name)
              .filter((name) => chosen === 'all' || chosen.has(name)),
          })
        }
      >
        {overlays.items.map(({ name, volumeMm3 }) => (
          <ListBoxItem key={name} id={name} className="label-row row" textValue={name}>
            {!areMaps && (
              <span className="swatch" style={{ background: regionColourOf(view, name) }} />
            )}
            <span className="grow truncate" title={name}>
              {name}
            </span>
            {volumeMm3 !== undefined && (
              <span className="muted number">{millilitres(volumeMm3)}</span>
            )}
          </ListBoxItem>
        ))}
      </ListBox>
      <Slider
        label="Opacity"
        text={`${Math.round(100 * overlayOpacity)}%`}
        maxValue={1}
        step={0.05}
        value={overlayOpacity}
        onChange={(opacity) => setView({ overlayOpacity: opacity })}
      />
      {map && (
        <RangeFields
          labels={['Colours from', 'To']}
          range={map.range}
          onChange={(range) => setRange(map.key, range)}
        />
      )}
      {overlays.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <Button onPress={() => setView({ overlays: null, labelsShown: true })}>
        Remove the overlay
      </Button>
    </section>
  )
}

export function OverlayPanel({ viewed, target, scene }: PanelProps): ReactNode {
  const view = useView()
  const shown = shownVersion(viewed, view)
  const version = shown?.kind === 'tumour' ? shown : viewed.exam.segmentations.at(0)
  const keptShiftMm = version?.summary.mirrorShiftMm ?? [0, 0, 0]
  const [widthMm, setWidthMm] = useState(5)
  const [mirrorShiftMm, setMirrorShiftMm] = useState<Vec3>(keptShiftMm)
  const sources = overlaySources(target)
  const source = sources.find(({ id }) => id === view.overlaySource) ?? sources[0]
  const examId = viewed.exam.id
  const keep = useWork((kept: StoredSegmentation) => saveMirrorShift(examId, kept, mirrorShiftMm))
  const load = useWork((request: OverlayRequest) => source.load(request), { inlineError: true })

  function show(change: Partial<OverlayRequest> = {}): void {
    // Unless a study says otherwise, overlays use the grid of the reference scan.
    const preprocessing = target.study?.preprocessing ?? { reference: scene.frame.sequence }
    const exam = { examId, segmentationId: version?.id, preprocessing }
    const requestFor = (sequences: string[]): OverlayRequest => ({
      exam: { ...exam, sequences },
      widthMm,
      mirrorShiftMm,
      ...change,
    })
    // Runs only for the newest request, and only while this panel is open.
    const onSuccess = (overlays: Overlays): void => {
      if (useEditor.getState().unsaved) return
      const names = overlays.items.map(({ name }) => name)
      const kept = names.filter((name) => view.overlayNames.includes(name))
      endSession()
      const overlayOpacity =
        overlays.kind === view.overlays?.kind
          ? view.overlayOpacity
          : overlays.kind === 'maps'
            ? 0.85
            : 0.35
      setView({
        overlays: { ...overlays, remake: (sequences) => source.load(requestFor(sequences)) },
        overlayNames: kept.length > 0 ? kept : names.slice(0, 1),
        overlayOpacity,
        // Hide the labels on a map, since their colours would be mistaken for its values.
        labelsShown: overlays.kind === 'regions',
        comparison: null,
        segmentationId: version?.id ?? null,
      })
    }
    load.mutate(requestFor(sequencesOnScreen(viewed, view)), { onSuccess })
  }
  const open = useEffectEvent(() => {
    if (version && !view.overlays && ['study-regions', 'mirror'].includes(source.id)) show()
  })
  useEffect(() => open(), [])

  if (!version)
    return (
      <p className="muted">
        Regions and feature maps are made from a segmentation. Draw one under Segment first.
      </p>
    )
  return (
    <>
      <section>
        <Select
          label="Overlay"
          options={sources}
          help={source.help}
          value={source.id}
          onChange={(overlaySource) =>
            setView({ overlaySource, overlays: null, labelsShown: true })
          }
        />
        {source.id === 'ring' && (
          <NumberField
            label="Width in mm"
            minValue={0.5}
            maxValue={50}
            value={widthMm}
            onChange={(mm) => setWidthMm(mm || 5)}
          />
        )}
        {source.id === 'mirror' && (
          <TripleFields
            title="Shift in mm"
            labels={shiftLabels}
            values={mirrorShiftMm}
            onChange={(shift) => {
              setMirrorShiftMm(shift)
              show({ mirrorShiftMm: shift })
            }}
          />
        )}
        <Button
          variant="primary"
          isDisabled={keep.isPending}
          isPending={load.isPending}
          onPress={() => show()}
        >
          Show
        </Button>
        {/* Saving an earlier version again would bring its voxels back too. */}
        {source.id === 'mirror' && version.id === viewed.exam.segmentations.at(0)?.id && (
          <Button
            isDisabled={load.isPending || String(mirrorShiftMm) === String(keptShiftMm)}
            isPending={keep.isPending}
            onPress={() => keep.mutate(version)}
          >
            Keep this shift for studies
          </Button>
        )}
        <ErrorNotice error={load.error} />
      </section>
      {view.overlays && <Shown overlays={view.overlays} scene={scene} />}
    </>
  )
}
