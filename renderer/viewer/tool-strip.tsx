import { Maximize, Redo2, Undo2 } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { ToggleButton, Toolbar } from 'react-aria-components'
import { Hint, IconButton } from '../components/controls/button'
import { redo, undo, useEditor } from './editing/editor'
import { tools } from './tools'
import { fitToPanes, type ToolId, useView } from './view'

export function ToolStrip({ onChoose }: { onChoose: (tool: ToolId) => void }): ReactNode {
  const chosen = useView(({ tool }) => tool)
  const isComparing = useView(({ comparison }) => comparison !== null)
  const { undoable, redoable } = useEditor()
  return (
    <Toolbar className="tool-strip" orientation="vertical" aria-label="Tools">
      {Object.entries(tools)
        .filter(([id]) => id !== 'move' || isComparing || chosen === id)
        .map(([id, { label, key, icon: Icon }]) => (
          <Fragment key={id}>
            {id === 'brush' && <hr />}
            <Hint label={label} shortcut={key}>
              <ToggleButton
                className="button quiet icon"
                aria-label={label}
                isSelected={id === chosen}
                onPress={() => onChoose(id as ToolId)}
              >
                <Icon size={16} />
              </ToggleButton>
            </Hint>
          </Fragment>
        ))}
      <hr />
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl Z"
        isDisabled={undoable.length === 0}
        onPress={undo}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut="Ctrl Y"
        isDisabled={redoable.length === 0}
        onPress={redo}
      />
      <IconButton icon={Maximize} label="Reset zoom and window" shortcut="0" onPress={fitToPanes} />
    </Toolbar>
  )
}
