import { type ReactNode, useState } from 'react'
import {
  segmenterExtension,
  type SegmenterSummary,
  shippedSegmenter,
} from '../../main/contract/segmenting'
import { useCall, useWork } from '../api/hooks'
import { invoke } from '../api/invoke'
import { Button } from '../components/controls/button'
import { Disclosure } from '../components/layout/disclosure'
import { chooseFile, chooseSavePath } from '../components/files/file-dialogs'
import { counted } from '../components/data/format'
import { type Option, Select } from '../components/controls/select'
import { showDone } from '../components/feedback/toasts'

export function useSegmenters(): readonly SegmenterSummary[] {
  return useCall('segmenters.list', {}).data ?? []
}

export function segmenterOption({ id, patientCount, sequences }: SegmenterSummary): Option<string> {
  return {
    id,
    label: id === shippedSegmenter ? `${id} (shipped)` : id,
    help: `Learned from ${sequences.join(' and ')} of ${counted(patientCount, 'patient')}.`,
  }
}

export async function exportSegmenter(id: string): Promise<void> {
  const outPath = await chooseSavePath('Save the segmenter', id, segmenterExtension)
  if (!outPath) return
  await invoke('segmenters.export', { id, outPath })
  showDone(`Saved ${id} to ${outPath}.`)
}

interface SegmenterFieldProps {
  readonly value: string
  readonly onChange: (id: string) => void
}

/** Chooses among the workspace's segmenters, and adds, saves or removes one. */
export function SegmenterField({ value, onChange }: SegmenterFieldProps): ReactNode {
  const segmenters = useSegmenters()
  const [removing, setRemoving] = useState(false)
  const { mutate: run } = useWork((action: () => Promise<void>) => action())
  const add = async (): Promise<void> => {
    const path = await chooseFile('Choose a segmenter', 'Segmenters', [segmenterExtension])
    if (path) onChange((await invoke('segmenters.import', { path })).id)
  }
  const remove = async (): Promise<void> => {
    setRemoving(false)
    await invoke('segmenters.delete', { id: value })
    onChange(shippedSegmenter)
  }
  const chosen = segmenters.find(({ id }) => id === value)
  return (
    <>
      <Select
        label="Segmenter"
        options={segmenters.map(segmenterOption)}
        value={value}
        onChange={(id) => {
          setRemoving(false)
          onChange(id)
        }}
        help={chosen && segmenterOption(chosen).help}
      />
      {chosen && (
        <Disclosure title="Notice" summary="For research only: what it has seen, and whom to cite">
          <p className="muted selectable">{chosen.notice}</p>
        </Disclosure>
      )}
      <div className="row">
        <Button small onPress={() => run(add)}>
          Add from a file…
        </Button>
        {value !== shippedSegmenter && (
          <>
            <Button small onPress={() => run(() => exportSegmenter(value))}>
              Save to a file…
            </Button>
            <Button
              small
              variant={removing ? 'danger' : 'plain'}
              onPress={() => (removing ? run(remove) : setRemoving(true))}
            >
              {removing ? 'Remove it permanently' : 'Remove…'}
            </Button>
          </>
        )}
      </div>
    </>
  )
}
