import { type ReactNode, useState } from 'react'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import type { LabelNaming } from '../../../main/rules/labels'
import { colourOf } from '../../../main/engine/editing/appearance'
import { invoke } from '../../api/invoke'
import { FormDialog } from '../../components/layout/dialog'
import { counted } from '../../components/data/format'
import { LabelNamingField } from '../../components/labels/label-naming'
import { showDone } from '../../components/feedback/toasts'
import { labelValuesOf } from './values-of'

interface LabelsDialogProps {
  readonly listing: CohortListing
  readonly onClose: () => void
}

export function LabelsDialog({ listing, onClose }: LabelsDialogProps): ReactNode {
  const [naming, setNaming] = useState<LabelNaming>()
  const [colours, setColours] = useState<Partial<Record<string, string>>>({})
  const save = async (): Promise<void> => {
    const changed = await invoke('cohorts.nameLabels', {
      cohort: listing.id,
      naming: naming ?? {},
      colours: colours as Record<string, string>,
    })
    showDone(`Named the labels of ${counted(changed, 'mask')}.`)
  }
  return (
    <FormDialog
      title="Name the labels"
      action="Name"
      isDisabled={!naming && Object.keys(colours).length === 0}
      work={save}
      onClose={onClose}
    >
      <p className="muted">Every mask of the cohort uses these values, names and colours.</p>
      {listing.labels.length > 0 && (
        <table className="table">
          <thead>
            <tr>
              <th>Value</th>
              <th>Present name</th>
              <th>Colour</th>
              <th className="number">Masks</th>
            </tr>
          </thead>
          <tbody>
            {listing.labels.map((label) => (
              <tr key={label.value}>
                <td>{label.value}</td>
                <td>{label.name}</td>
                <td>
                  <input
                    type="color"
                    aria-label={`Colour of ${label.name}`}
                    style={{ width: 40, height: 20, padding: 0 }}
                    value={colours[label.value] ?? colourOf(label)}
                    onChange={({ target }) =>
                      setColours({ ...colours, [label.value]: target.value })
                    }
                  />
                </td>
                <td className="number">{label.count}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <LabelNamingField
        none="Choose…"
        values={labelValuesOf(listing)}
        value={naming}
        onChange={setNaming}
      />
    </FormDialog>
  )
}
