import { Eye, EyeOff } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { ToggleButton } from 'react-aria-components'
import { countLabels } from '../../../main/engine/image/labels'
import { type Segmentation, voxelVolumeMm3 } from '../../../main/engine/image/volume'
import { IconButton } from '../../components/controls/button'
import { millilitres } from '../../components/data/format'
import { LabelName } from '../../components/labels/label-name'
import { setEditor, useEditor } from '../editing/editor'
import { setView, useView } from '../view'

/** The labels with their volumes. While editing, it also chooses the one to draw. */
export function LabelList({ segmentation }: { segmentation: Segmentation }): ReactNode {
  const { session, active, undoable } = useEditor()
  const hidden = useView(({ hiddenLabels }) => hiddenLabels)
  // Voxels change in place, so count them again after each finished step.
  const { counted } = useMemo(
    () => ({ undoable, counted: countLabels(segmentation) }),
    [segmentation, undoable],
  )
  return (
    <ul className="label-list">
      {counted.map((label) => {
        const { value, name, voxelCount } = label
        const isHidden = hidden.includes(value)
        const others = hidden.filter((other) => other !== value)
        const content = (
          <>
            <LabelName label={label} />
            <span className="muted number">
              {millilitres(voxelCount * voxelVolumeMm3(segmentation.grid))}
            </span>
          </>
        )
        return (
          <li key={value} className="row tight">
            {session ? (
              <ToggleButton
                className="label-row row grow"
                isSelected={value === active}
                onPress={() => {
                  setEditor({ active: value })
                  setView({ hiddenLabels: others })
                }}
              >
                {content}
              </ToggleButton>
            ) : (
              <span className="label-row row grow">{content}</span>
            )}
            <IconButton
              small
              icon={isHidden ? EyeOff : Eye}
              label={`${isHidden ? 'Show' : 'Hide'} ${name}`}
              onPress={() => setView({ hiddenLabels: isHidden ? others : [...others, value] })}
            />
          </li>
        )
      })}
    </ul>
  )
}
