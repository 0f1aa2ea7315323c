import { type ReactNode, useState } from 'react'
import type { CohortListing } from '../../main/contract/cohort-listing'
import { type MaskComparison, unnamedReader } from '../../main/contract/mask-comparison'
import { useWork } from '../api/hooks'
import { type BatchOutcome, invokeBatch } from '../api/tasks'
import { Button } from '../components/controls/button'
import { optionsOf } from '../components/controls/choices'
import { Dialog } from '../components/layout/dialog'
import { chooseFile, chooseSavePath } from '../components/files/file-dialogs'
import { Notes } from '../components/feedback/notes'
import { ErrorNotice, Notice } from '../components/feedback/notice'
import { Select } from '../components/controls/select'
import { failuresError, showOutcome } from '../components/feedback/show-outcome'

/** Runs one comparison, and writes its rows to a file if one is given. */
type Compare = (outPath?: string) => Promise<BatchOutcome<MaskComparison>>

const leftOut = 'These could not be compared, and are left out:'

const maskExtensions = ['gz', 'nii', 'nrrd', 'mha', 'mhd', 'dcm']
const maxRows = 200

const fixed = (value: number | null, digits: number): string => value?.toFixed(digits) ?? '–'

function NumberTable({ header, rows }: { header: string[]; rows: string[][] }): ReactNode {
  const kindOf = (column: number): string => (column > 0 ? 'number' : '')
  return (
    <table className="table">
      <thead>
        <tr>
          {header.map((text, column) => (
            <th key={text} className={kindOf(column)}>
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr key={cells[0]}>
            {cells.map((text, column) => (
              <td key={column} className={kindOf(column)}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Comparison({ comparison: { summary, rows } }: { comparison: MaskComparison }): ReactNode {
  const [preferred, setPreferred] = useState('whole')
  const regions = summary.map(({ region }) => region)
  const region = regions.includes(preferred) ? preferred : regions[0]
  const exams = rows.filter((row) => row.region === region).sort((a, b) => a.dice - b.dice)
  return (
    <>
      <NumberTable
        header={[
          'Region',
          'Exams',
          'Mean Dice',
          'Worst Dice',
          'Median HD95, mm',
          'Mean difference, ml',
        ]}
        rows={summary.map((own) => [
          own.region,
          String(own.exams),
          fixed(own.meanDice, 3),
          fixed(own.worstDice, 3),
          fixed(own.medianHausdorff95Mm, 1),
          fixed(own.meanVolumeDifferenceMl, 1),
        ])}
      />
      <p className="field-help">
        HD95 is the 95% Hausdorff distance. A difference is the second volume minus the first.
      </p>
      <Select
        label={
          exams.length > maxRows ? `The worst ${maxRows} exams in` : 'Each exam, worst first, in'
        }
        width={200}
        options={optionsOf(regions)}
        value={region}
        onChange={setPreferred}
      />
      <NumberTable
        header={['Exam', 'Dice', 'HD95, mm', 'First, ml', 'Second, ml']}
        rows={exams
          .slice(0, maxRows)
          .map((exam) => [
            exam.subject,
            fixed(exam.dice, 3),
            fixed(exam.hausdorff95Mm, 1),
            fixed(exam.firstMl, 1),
            fixed(exam.secondMl, 1),
          ])}
      />
    </>
  )
}

async function chooseTwoFiles(): Promise<Compare | null> {
  const firstPath = await chooseFile('Choose the first mask', 'Masks', maskExtensions)
  const secondPath =
    firstPath && (await chooseFile('Choose the second mask', 'Masks', maskExtensions))
  if (!firstPath || !secondPath) return null
  return async (outPath) => {
    const outcome = await invokeBatch('masks.compareFiles', { firstPath, secondPath, outPath })
    return { ...outcome, notes: [`Compared ${firstPath} and ${secondPath}.`, ...outcome.notes] }
  }
}

export function CompareDialog({
  listing,
  onClose,
}: {
  listing: CohortListing
  onClose: () => void
}): ReactNode {
  const all = listing.rows.flatMap(({ exams }) => exams.flatMap((exam) => exam.readers))
  const known = [...new Set(all.toSorted().map((reader) => reader || unnamedReader))]
  const [readers, setReaders] = useState(known.slice(0, 2))
  const shown = useWork(
    async (choose: () => Promise<Compare | null>) => {
      const compare = await choose()
      return compare && { compare, ...(await compare()) }
    },
    { inlineError: true },
  )
  const save = useWork(async (compare: Compare) => {
    const path = await chooseSavePath('Save the comparison', 'agreement', 'csv')
    if (!path) return
    const { failures } = await compare(path)
    showOutcome(`Saved the comparison to ${path}.`, leftOut, failures)
  })
  const ofReaders: Compare = (outPath) =>
    invokeBatch('masks.compareReaders', { cohort: listing.id, readers, outPath })
  const { data } = shown
  const actions = (
    <>
      <Button onPress={() => shown.mutate(chooseTwoFiles)}>Compare two files…</Button>
      <span className="grow" />
      {data && (
        <Button isPending={save.isPending} onPress={() => save.mutate(data.compare)}>
          Save as CSV…
        </Button>
      )}
      <Button
        variant="primary"
        isDisabled={new Set(readers).size < 2}
        isPending={shown.isPending}
        onPress={() => shown.mutate(() => Promise.resolve(ofReaders))}
      >
        Compare
      </Button>
    </>
  )
  return (
    <Dialog title="Compare masks" width={680} actions={actions} onClose={onClose}>
      {known.length < 2 ? (
        <Notice>
          Comparing a cohort takes two readers. Segment it automatically, or draw as a new reader in
          the viewer.
        </Notice>
      ) : (
        <div className="row">
          {['First reader', 'Second reader'].map((label, place) => (
            <Select
              key={label}
              label={label}
              width={200}
              options={optionsOf(known)}
              value={readers[place]}
              onChange={(reader) => {
                setReaders(readers.with(place, reader))
                shown.reset()
              }}
            />
          ))}
        </div>
      )}
      <ErrorNotice error={shown.error ?? failuresError(leftOut, data?.failures ?? [])} />
      <Notes notes={data?.notes ?? []} />
      {data && <Comparison comparison={data.answer} />}
    </Dialog>
  )
}
