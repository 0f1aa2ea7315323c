import { type ReactNode, useMemo, useState } from 'react'
import {
  brainMask,
  type FolderPreview,
  ignored,
  type PreviewCell,
  type PreviewImage,
  type PreviewRow,
  tumourMask,
} from '../../../../main/contract/folder'
import { Badge, type Tone } from '../../../components/data/badge'
import { Button } from '../../../components/controls/button'
import { CellSelect, optionsOf, CommitOnBlurField } from '../../../components/controls/choices'
import { type Column, DataTable } from '../../../components/data/data-table'
import { useUncachedCall } from './use-uncached-call'

const states: Record<PreviewCell['state'], [string, Tone]> = {
  ready: ['Ready', 'success'],
  gap: ['Gap', 'neutral'],
  duplicate: ['Duplicate', 'warning'],
  unsure: ['Unsure', 'warning'],
  damaged: ['Damaged', 'danger'],
}

const usualSequences = ['t1', 't1ce', 't2', 'flair', 'dsc', 'dwi', 'adc', tumourMask, brainMask]
const idOf = ({ patient, exam, cells, others }: PreviewRow): string =>
  (cells.find(({ images }) => images.length > 0)?.images ?? others).at(0)?.id ?? patient + exam

interface Corrections {
  /** `rivals` are the other images that fit the same cell. */
  readonly onChoose: (
    image: PreviewImage,
    sequence: string,
    rivals: readonly PreviewImage[],
    reader?: string,
  ) => void
  readonly readerOf: (image: PreviewImage) => string | undefined
  readonly onEveryReader: () => void
  readonly onRule: (image: PreviewImage, sequence: string) => void
}

/** Image ids repeat between folders, so a thumbnail is not cached once it is off screen. */
function Thumbnail({ image: { id, name, source } }: { image: PreviewImage }): ReactNode {
  const { data } = useUncachedCall('imaging.thumbnail', { image: id })
  return (
    <div className="series-thumbnail">
      {data && <img src={data} alt={`The middle slice of ${name || source}`} />}
    </div>
  )
}

function Image({
  image,
  cell,
  sequences,
  readerOf,
  onChoose,
  onEveryReader,
  onRule,
}: Corrections & {
  image: PreviewImage
  cell?: PreviewCell
  sequences: readonly string[]
}): ReactNode {
  const { name, source, seriesNumber, size, frames, problem, sequence, doubt, isTaken } = image
  const facts = [
    seriesNumber !== undefined && `series ${seriesNumber}`,
    size?.join(' × '),
    frames > 1 && `${frames} frames`,
  ]
  return (
    <div className="stack tight" role="group" aria-label={name || source}>
      <div className="row">
        <strong className="grow truncate" title={source}>
          {name || source}
        </strong>
        <Badge tone={isTaken ? 'success' : 'neutral'}>{isTaken ? 'Taken' : 'Left out'}</Badge>
      </div>
      <span className={`field-help ${problem ? 'danger' : ''}`}>
        {problem ?? facts.filter(Boolean).join(' · ')}
      </span>
      {!problem && ![ignored, tumourMask, brainMask].includes(sequence ?? '') && (
        <Thumbnail image={image} />
      )}
      {doubt && <span className="field-help">Unsure, because {doubt}.</span>}
      <div className="row">
        <CellSelect
          label={`Sequence of ${name || source}`}
          options={[
            ...(sequence ? [] : [{ id: '', label: 'Not recognised' }]),
            ...optionsOf([...sequences, ...usualSequences, sequence ?? ignored, ignored]),
          ]}
          value={sequence ?? ''}
          onChange={(to) => onChoose(image, to, [])}
        />
        {cell && !isTaken && !problem && (
          <Button small onPress={() => onChoose(image, cell.sequence, cell.images)}>
            Take this
          </Button>
        )}
        {sequence && name && (
          <Button small variant="quiet" onPress={() => onRule(image, sequence)}>
            Make a rule
          </Button>
        )}
      </div>
      {cell?.sequence === tumourMask &&
        cell.images.length > 1 &&
        (isTaken ? (
          <CommitOnBlurField
            key={readerOf(image)}
            label={`Reader of ${name || source}`}
            placeholder="Unnamed"
            value={readerOf(image)}
            onChange={(reader) => onChoose(image, tumourMask, [], reader)}
          />
        ) : (
          <Button small onPress={onEveryReader}>
            Take every mask, as separate readers
          </Button>
        ))}
    </div>
  )
}

export function FolderGrid({
  preview: { rows, sequences },
  ...corrections
}: Corrections & { preview: FolderPreview }): ReactNode {
  const [selected, setSelected] = useState<string[]>([])
  const [place, setPlace] = useState(0)
  const row =
    rows.find((row) => idOf(row) === selected[0]) ?? rows[Math.min(place, rows.length - 1)]
  const columns = useMemo(
    (): Column<PreviewRow>[] => [
      {
        title: 'Patient',
        width: 170,
        grows: true,
        value: ({ patient, getsPseudonym }) => (getsPseudonym ? `${patient} → pseudonym` : patient),
      },
      { title: 'Exam', width: 84, value: ({ exam }) => exam },
      ...sequences.map((title, at): Column<PreviewRow> => ({
        title,
        width: 84,
        value: ({ cells }) => cells[at].state,
        cell: ({ cells }) => (
          <Badge tone={states[cells[at].state][1]}>{states[cells[at].state][0]}</Badge>
        ),
      })),
      { title: 'Others', width: 72, numeric: true, value: ({ others }) => others.length },
    ],
    [sequences],
  )
  const select = (ids: string[]): void => {
    setSelected(ids)
    setPlace(rows.findIndex((row) => idOf(row) === ids[0]))
  }
  const images = [
    ...row.cells.flatMap((cell) => cell.images.map((image) => ({ image, cell }))),
    ...row.others.map((image) => ({ image, cell: undefined })),
  ]
  return (
    <div className="table-frame folder-grid" data-setting="choices">
      <DataTable
        label="Exams found"
        columns={columns}
        rows={rows}
        idOf={idOf}
        selected={[idOf(row)]}
        onSelect={select}
      />
      <section className="side-pane stack" aria-label="Images of the chosen exam">
        {images
          .toSorted(
            (a, b) =>
              (a.image.seriesNumber ?? 0) - (b.image.seriesNumber ?? 0) ||
              a.image.source.localeCompare(b.image.source),
          )
          .map((image) => (
            <Image key={image.image.id} {...image} {...corrections} sequences={sequences} />
          ))}
      </section>
    </div>
  )
}
