import type { ReactNode } from 'react'
import type { Range } from '../../../main/engine/editing/appearance'
import { threshold } from '../../../main/engine/editing/threshold'
import { type Grid, voxelCount } from '../../../main/engine/image/volume'
import { Button } from '../../components/controls/button'
import { Checkbox } from '../../components/controls/fields'
import { Segmented } from '../../components/controls/segmented'
import { Select } from '../../components/controls/select'
import { Slider } from '../../components/controls/slider'
import { activeLabel, type Editor, setEditor, thresholdOf, useEditor } from '../editing/editor'
import { applyMask, changeWhole } from '../editing/tools'
import type { Picture } from '../picture'
import { tools } from '../tools'
import { useView } from '../view'
import { Histogram } from './histogram'
import { RangeFields } from './number-fields'

export function ToolOptions({ picture, grid }: { picture: Picture; grid: Grid }): ReactNode {
  const tool = useView(({ tool }) => tool)
  const editor = useEditor()
  const { label, help, edits } = tools[tool]
  if (!edits)
    return (
      <p className="field-help">Choose a drawing tool on the left, or press B for the brush.</p>
    )
  const labels = editor.session?.segmentation.labels ?? []
  const range = thresholdOf(editor, picture)
  const setThreshold = (chosen: Range): void =>
    setEditor({ threshold: { key: picture.key, range: chosen } })
  const thresholdAll = (): void => {
    const everywhere = { grid, voxels: new Uint8Array(voxelCount(grid)).fill(1) }
    applyMask(
      threshold(picture.volume, everywhere, range),
      'add',
      'Nothing new lies in that range.',
    )
  }
  return (
    <section>
      <h2 className="eyebrow">{label}</h2>
      <p className="field-help">{help}</p>
      {(tool === 'brush' || tool === 'eraser') && (
        <>
          <Slider
            label="Diameter"
            text={`${(2 * editor.radiusMm).toFixed(1)} mm`}
            minValue={0.25}
            maxValue={25}
            step={0.25}
            value={editor.radiusMm}
            onChange={(radiusMm) => setEditor({ radiusMm })}
          />
          <Checkbox isSelected={editor.ball} onChange={(ball) => setEditor({ ball })}>
            Reach into other slices, as a ball
          </Checkbox>
        </>
      )}
      {tool === 'threshold' && (
        <>
          <Histogram picture={picture} range={range} onChange={setThreshold} />
          <RangeFields open labels={['From', 'To']} range={range} onChange={setThreshold} />
          <Button onPress={() => changeWhole(thresholdAll)}>Apply to the whole scan</Button>
        </>
      )}
      {tool === 'grow' && (
        <Slider
          label="Tolerance"
          text={`${Math.round(100 * editor.tolerance)}%`}
          minValue={0.05}
          maxValue={0.95}
          step={0.05}
          value={editor.tolerance}
          onChange={(tolerance) => setEditor({ tolerance })}
        />
      )}
      {tool === 'scribble' && (
        <Segmented
          label="The stroke says"
          options={[
            { id: 'label', label: `This is ${activeLabel(editor)?.name}` },
            { id: 'none', label: 'Not tumour' },
          ]}
          value={editor.scribbleErases ? 'none' : 'label'}
          onChange={(says) => setEditor({ scribbleErases: says === 'none' })}
        />
      )}
      {tool !== 'eraser' && tool !== 'scribble' && (
        <Select<Editor['paintOver']>
          label="Paint over"
          options={[
            { id: 'all', label: 'Anything that is shown' },
            { id: 'none', label: 'No label' },
            ...labels.map(({ value, name }) => ({ id: value, label: `Only ${name}` })),
          ]}
          value={editor.paintOver}
          onChange={(paintOver) => setEditor({ paintOver })}
        />
      )}
    </section>
  )
}
