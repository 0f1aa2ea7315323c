import type { ReactNode } from 'react'
import { obliquityDegrees } from '../../../main/engine/editing/slices'
import { usePreferences } from '../../app/preferences'
import { Checkbox } from '../../components/controls/fields'
import { figure } from '../../components/data/format'
import { Segmented } from '../../components/controls/segmented'
import { useEditor } from '../editing/editor'
import { tools } from '../tools'
import { setRange, setView, useView } from '../view'
import { LabelList } from './label-list'
import { MeasurementList } from './measurement-list'
import { RangeFields } from './number-fields'
import type { PanelProps } from './panel-props'

export function ViewPanel({ scene: { main, segmentation } }: PanelProps): ReactNode {
  const view = useView()
  const { convention } = usePreferences()
  const editing = useEditor(({ session }) => session !== null)
  const { grid } = main.scan
  return (
    <>
      {segmentation && (
        <section>
          <h2 className="eyebrow">Labels</h2>
          <LabelList segmentation={segmentation} />
          <Segmented
            label="Label style"
            options={[
              { id: 'outline', label: 'Outline' },
              { id: 'fill', label: 'Fill' },
              { id: 'none', label: 'Hidden' },
            ]}
            value={view.labelsShown ? view.labelStyle : 'none'}
            onChange={(style) =>
              setView(
                style === 'none'
                  ? { labelsShown: false }
                  : { labelsShown: true, labelStyle: style },
              )
            }
          />
        </section>
      )}
      <MeasurementList />
      <section>
        <h2 className="eyebrow">Scan</h2>
        <p className="muted number">
          {grid.size.join(' × ')} voxels
          <br />
          {grid.spacingMm.map((mm) => figure(mm, 3)).join(' × ')} mm
        </p>
        <RangeFields
          labels={['Black at', 'White at']}
          range={main.range}
          onChange={(range) => setRange(main.key, range)}
        />
      </section>
      <section>
        <h2 className="eyebrow">Display</h2>
        <Segmented
          label="Convention"
          options={[
            { id: 'radiological', label: 'Radiological' },
            { id: 'neurological', label: 'Neurological' },
          ]}
          value={convention}
          onChange={(chosen) => usePreferences.setState({ convention: chosen })}
        />
        <div>
          <Checkbox isSelected={view.crosshair} onChange={(crosshair) => setView({ crosshair })}>
            Show the cursor
          </Checkbox>
          <Checkbox isSelected={view.smooth} onChange={(smooth) => setView({ smooth })}>
            Smooth between voxels
          </Checkbox>
          {obliquityDegrees(grid) >= 0.5 && (
            <Checkbox
              isDisabled={editing}
              isSelected={view.upright && !editing}
              onChange={(upright) => setView({ upright, sketch: null })}
            >
              Reslice along the patient’s axes
            </Checkbox>
          )}
        </div>
      </section>
      <p className="field-help">{tools[view.tool].help} The wheel steps through slices.</p>
    </>
  )
}
