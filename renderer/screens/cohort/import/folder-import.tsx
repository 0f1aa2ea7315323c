import { type ReactNode, useState } from 'react'
import {
  type FolderOptions,
  folderOptions,
  type PreviewCell,
  type PreviewImage,
  sequenceRule,
} from '../../../../main/contract/folder'
import type { LabelNaming, MaskPlacement } from '../../../../main/rules/labels'
import { invoke } from '../../../api/invoke'
import { Facts } from '../../../components/data/facts'
import { Checkbox } from '../../../components/controls/fields'
import { LabelNamingField } from '../../../components/labels/label-naming'
import { Loaded } from '../../../components/feedback/loaded'
import { Notes } from '../../../components/feedback/notes'
import { ErrorNotice } from '../../../components/feedback/notice'
import { scrollOnlyHandler, Remedies } from '../../../components/remedies/scope'
import { Select } from '../../../components/controls/select'
import { FolderGrid } from './folder-grid'
import { ImportDialog, type ImportProps, useDestination } from './import-dialog'
import { KeyField } from './key-field'
import { MaskPlacementField } from './mask-placement-field'
import { everyReader } from './readers'
import { Rules } from './rules'
import { useUncachedCall } from './use-uncached-call'

const idOptions = [
  {
    id: 'safe',
    label: 'Where an id may identify',
    help: 'It looks like a name or a hospital number.',
  },
  { id: 'pseudonyms', label: 'For every patient' },
  {
    id: 'keep',
    label: 'Only where it surely does',
    help: "It spells the header's name or birth date.",
  },
] as const
const duplicateOptions = [
  { id: 'ask', label: 'I will choose' },
  { id: 'last', label: 'Take the last acquired' },
  { id: 'most-slices', label: 'Take the one with most slices' },
] as const
const patientOptions = [
  { id: 'headers', label: 'The id in the DICOM header' },
  { id: 'folders', label: 'The top-level folder' },
] as const

export function FolderImport({ path, onClose }: ImportProps): ReactNode {
  const [cohort, destination] = useDestination()
  const [start] = useState(folderOptions.parse({ path }))
  const [options, setOptions] = useState(start)
  const [labels, setLabels] = useState<LabelNaming>()
  const [maskPlacement, setMaskPlacement] = useState<MaskPlacement>()
  const [keyPath, setKeyPath] = useState<string>()
  const [skipDamaged, setSkipDamaged] = useState(false)
  const [keepEmptyMasks, setKeepEmptyMasks] = useState(false)
  const change = (part: Partial<FolderOptions>): void => setOptions({ ...options, ...part })
  const choose = (chosen: FolderOptions['choices'], rivals: readonly PreviewImage[] = []): void => {
    const replaced = new Set([...chosen.map(({ image }) => image), ...rivals.map(({ id }) => id)])
    change({ choices: [...options.choices.filter(({ image }) => !replaced.has(image)), ...chosen] })
  }
  // Ignore a half-typed rule until it is valid.
  const settings = {
    ...options,
    rules: options.rules.filter((rule) => sequenceRule.safeParse(rule).success),
  }
  // Headers are read once for each opening of this dialog; later previews only sort them again.
  const scan = useUncachedCall('imaging.scanFolder', { path })
  const query = useUncachedCall('imaging.previewFolder', scan.isSuccess ? settings : null)
  const request = {
    ...settings,
    cohort,
    labels,
    maskPlacement,
    keyPath,
    skipDamaged,
    keepEmptyMasks,
  }
  const effects = useUncachedCall(
    'imaging.previewImport',
    query.isSuccess && cohort ? request : null,
  )
  const rows = query.data?.rows ?? []
  const count = (wanted: PreviewCell['state']): number =>
    rows.flatMap(({ cells }) => cells).filter(({ state }) => state === wanted).length
  const disabledReason = !cohort
    ? 'Name the new cohort.'
    : !query.isSuccess || query.isFetching
      ? ''
      : count('ready') === 0
        ? 'No image is ready. Say what each one is, beside the grid.'
        : count('damaged') > 0 && !skipDamaged
          ? 'Replace the damaged images, or tick the box that leaves them out.'
          : effects.isError
            ? 'Fix the problem that is reported above.'
            : null
  return (
    <Remedies
      by={scrollOnlyHandler(
        'cohort',
        'keyPath',
        'ids',
        'duplicates',
        'acceptUnsure',
        'skipDamaged',
        'choices',
      )}
    >
      <ImportDialog
        path={path}
        disabledReason={disabledReason}
        effects={effects.isSuccess && !effects.isFetching ? effects.data : undefined}
        hasAnswers={options !== start || Boolean(labels ?? keyPath)}
        onImport={(yes) => invoke('imaging.importFolder', { ...request, yes })}
        onClose={onClose}
      >
        <Loaded query={scan.isSuccess ? query : scan}>
          {(preview) => (
            <>
              <Facts
                facts={{
                  Files: preview.fileCount,
                  Exams: rows.length,
                  'Ready to import': count('ready'),
                  Gaps: count('gap'),
                  Duplicates: count('duplicate'),
                  Unsure: count('unsure'),
                  Damaged: count('damaged'),
                }}
              />
              <Notes notes={[...preview.notes, ...(effects.data?.notes ?? [])]} />
              <ErrorNotice error={effects.error} />
              {rows.length > 0 && (
                <FolderGrid
                  preview={preview}
                  readerOf={({ id }) => options.choices.find(({ image }) => image === id)?.reader}
                  onChoose={({ id: image }, sequence, rivals, reader) =>
                    choose([{ image, sequence, reader }], rivals)
                  }
                  onEveryReader={() => choose(everyReader(preview))}
                  onRule={({ name }, sequence) =>
                    change({ rules: [{ sequence, words: [name], sure: true }, ...options.rules] })
                  }
                />
              )}
              <div className="form-grid">
                {destination}
                <Select
                  label="Pseudonyms"
                  setting="ids"
                  options={idOptions}
                  value={options.ids}
                  onChange={(ids) => change({ ids })}
                />
                <KeyField value={keyPath} onChange={setKeyPath} />
                <Select
                  label="Duplicates"
                  setting="duplicates"
                  options={duplicateOptions}
                  value={options.duplicates}
                  onChange={(duplicates) => change({ duplicates })}
                />
                <Select
                  label="Patients are told apart by"
                  options={patientOptions}
                  value={options.patientsFrom}
                  onChange={(patientsFrom) => change({ patientsFrom })}
                />
                <LabelNamingField none="Name them later" value={labels} onChange={setLabels} />
                <MaskPlacementField value={maskPlacement} onChange={setMaskPlacement} />
                <div>
                  <Checkbox
                    setting="acceptUnsure"
                    isSelected={options.acceptUnsure}
                    onChange={(acceptUnsure) => change({ acceptUnsure })}
                  >
                    Take unsure guesses too
                  </Checkbox>
                  <Checkbox
                    setting="keepEmptyMasks"
                    isSelected={keepEmptyMasks}
                    onChange={setKeepEmptyMasks}
                  >
                    An empty mask means no tumour
                  </Checkbox>
                  <Checkbox
                    setting="skipDamaged"
                    isSelected={skipDamaged}
                    onChange={setSkipDamaged}
                  >
                    Leave out damaged images
                  </Checkbox>
                </div>
              </div>
            </>
          )}
        </Loaded>
        {scan.isSuccess && (
          <Rules
            onSaved={() => void query.refetch()}
            rules={options.rules}
            onChange={(rules) => change({ rules })}
          />
        )}
      </ImportDialog>
    </Remedies>
  )
}
