import { Contrast, Crosshair, Hand } from 'lucide-react'
import { along } from '../../main/engine/editing/vectors'
import { moveTool } from './alignment'
import { scribbleTool } from './editing/scribbles'
import { editingTools } from './editing/tools'
import { measuringTools } from './rulers'
import type { Gesture, Tool } from './tool'
import { setRange, setView, type ToolId, useView } from './view'

export const tools: Record<ToolId, Tool> = {
  cursor: {
    label: 'Cursor',
    key: 'C',
    icon: Crosshair,
    help: 'Click to bring every view to that point. Double-click to enlarge a view.',
    press: (start) => {
      const move = ({ pointMm }: Gesture): void => setView({ cursorMm: pointMm })
      move(start)
      return { move }
    },
  },
  window: {
    label: 'Window and level',
    key: 'W',
    icon: Contrast,
    help: 'Drag across for the window and up or down for the level. The right button always does this.',
    press: ({
      point: [x0, y0],
      picture: {
        key,
        range: [low, high],
      },
    }) => ({
      move: ({ point: [x, y] }) => {
        const half = ((high - low) / 2) * Math.exp((x - x0) / 250)
        const level = (low + high) / 2 + ((high - low) * (y - y0)) / 400
        setRange(key, [level - half, level + half])
      },
    }),
  },
  pan: {
    label: 'Pan',
    key: 'H',
    icon: Hand,
    help: 'Drag to move the picture. Shift or the middle button always does this; Ctrl and the wheel zoom.',
    press: ({ point: [x0, y0], pane: { right, up, mmPerPixel } }) => {
      const { panMm } = useView.getState()
      return {
        move: ({ point: [x, y] }) => {
          const across = along(panMm, right, (x0 - x) * mmPerPixel)
          setView({ panMm: along(across, up, (y - y0) * mmPerPixel) })
        },
      }
    },
  },
  ...measuringTools,
  move: moveTool,
  ...editingTools,
  scribble: scribbleTool,
}
