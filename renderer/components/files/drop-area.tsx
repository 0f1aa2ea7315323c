import { type DragEvent, type ReactNode, useState } from 'react'
import { InputError } from '../../../main/contract/errors'
import { bridge } from '../../api/invoke'
import { showError } from '../feedback/toasts'

interface DropAreaProps {
  /** Shown while something is dragged over the area. */
  readonly hint: string
  /** Paths of files or folders, which calls may now use. */
  readonly onDrop: (paths: string[]) => void
  readonly children: ReactNode
}

async function pathsOf(files: FileList): Promise<string[]> {
  const paths = await Promise.all([...files].map((file) => bridge.admitDropped(file)))
  if (paths.length > 0 && paths.every(Boolean)) return paths
  throw new InputError('What was dropped has no path that Gyrus can see. Choose it with Import.')
}

export function DropArea({ hint, onDrop, children }: DropAreaProps): ReactNode {
  const [held, setHeld] = useState(false)
  const hold = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setHeld(true)
  }
  const drop = (event: DragEvent): void => {
    if (!held) return
    event.preventDefault()
    setHeld(false)
    pathsOf(event.dataTransfer.files).then(onDrop, showError)
  }
  return (
    <div
      className="drop-area"
      onDragEnter={hold}
      onDragOver={hold}
      onDragLeave={({ currentTarget, relatedTarget }) =>
        setHeld(held && currentTarget.contains(relatedTarget as Node | null))
      }
      onDrop={drop}
    >
      {children}
      {held && <div className="drop-hint centred">{hint}</div>}
    </div>
  )
}
