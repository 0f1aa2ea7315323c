import type { ReactNode } from 'react'
import { unnamedReader } from '../../../main/contract/mask-comparison'
import type { Study } from '../../../main/contract/study'
import { CellSelect, OptionalSelect, optionsOf } from '../../components/controls/choices'
import { LabelNamingField } from '../../components/labels/label-naming'
import { Segmented } from '../../components/controls/segmented'
import { useSegmenters } from '../../segmenting/segmenter-field'
import { labelValuesOf } from '../cohort/values-of'
import type { SectionProps } from './section'
import { Settings } from './settings'

const needs = [
  { id: 'sequences', label: 'Required' },
  { id: 'optionalSequences', label: 'If most have it' },
  { id: 'unused', label: 'Not used' },
] as const

export function ScansSection({ study, listing, onChange }: SectionProps): ReactNode {
  const { sequences, optionalSequences, sequenceNames } = study
  const names = [
    ...new Set([
      ...sequences,
      ...optionalSequences,
      ...listing.sequences,
      ...sequenceNames.map((pair) => pair.study),
    ]),
  ].sort()
  const segmenters = useSegmenters()
  const readers = listing.rows
    .flatMap(({ exams }) => exams.flatMap((exam) => exam.readers))
    .map((reader) => reader || unnamedReader)
  const needOf = (name: string): (typeof needs)[number]['id'] =>
    sequences.includes(name)
      ? 'sequences'
      : optionalSequences.includes(name)
        ? 'optionalSequences'
        : 'unused'
  function setNeed(name: string, need: string): void {
    const list = (key: 'sequences' | 'optionalSequences'): string[] => [
      ...study[key].filter((other) => other !== name),
      ...(need === key ? [name] : []),
    ]
    onChange({
      ...study,
      sequences: list('sequences'),
      optionalSequences: list('optionalSequences'),
    })
  }
  const mapped = (name: string, cohort: string): Study['sequenceNames'] => [
    ...sequenceNames.filter((pair) => pair.study !== name),
    ...(cohort === name ? [] : [{ study: name, cohort }]),
  ]
  return (
    <>
      <table
        className="table wide study-sequences"
        data-setting="sequences optionalSequences sequenceNames"
      >
        <thead>
          <tr>
            <th>Sequence</th>
            <th>Use</th>
            <th>The cohort calls it</th>
            <th className="number">Patients</th>
          </tr>
        </thead>
        <tbody>
          {names.map((name) => {
            const source = sequenceNames.find((pair) => pair.study === name)?.cohort ?? name
            const count = listing.rows.filter(({ exams }) =>
              exams.some((exam) => exam.sequences.includes(source)),
            ).length
            return (
              <tr key={name}>
                <td>{name}</td>
                <td>
                  <Segmented
                    label={`Use of ${name}`}
                    options={needs}
                    value={needOf(name)}
                    onChange={(need) => setNeed(name, need)}
                  />
                </td>
                <td>
                  <CellSelect
                    label={`What the cohort calls ${name}`}
                    options={optionsOf([name, source, ...listing.sequences])}
                    value={source}
                    onChange={(cohort) =>
                      onChange({ ...study, sequenceNames: mapped(name, cohort) })
                    }
                  />
                </td>
                <td
                  className={`number ${count === 0 && needOf(name) === 'sequences' ? 'danger' : ''}`}
                >
                  {count}
                </td>
              </tr>
            )
          })}
        </tbody>
      </table>
      <LabelNamingField
        none="As the cohort names them"
        values={labelValuesOf(listing)}
        value={study.labels}
        onChange={(labels) => onChange({ ...study, labels })}
      />
      <OptionalSelect
        label="Masks"
        setting="reader"
        none="Each exam’s main reader’s"
        options={optionsOf(readers)}
        value={study.reader}
        onChange={(reader) => onChange({ ...study, reader })}
      />
      <OptionalSelect
        label="Exams with no mask"
        setting="segmenter"
        none="Leave them out"
        options={segmenters.map(({ id }) => ({ id, label: `Segment them with ${id}` }))}
        value={study.segmenter}
        onChange={(segmenter) => onChange({ ...study, segmenter })}
      />
      <Settings study={study} onChange={onChange} only={['exams']} />
    </>
  )
}
