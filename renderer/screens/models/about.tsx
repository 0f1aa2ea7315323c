import type { ReactNode } from 'react'
import type { ModelDetails } from '../../../main/contract/model'
import type { FeatureNamer } from '../../../main/report/figures/feature-names'
import { featureCell, tableIfAny } from '../../../main/report/figures/tables/table'
import { capitalised, percent, significant } from '../../../main/report/figures/text'
import { Headline } from '../../components/exhibits/headline'
import { TableCard } from '../../components/exhibits/table-card'
import { Facts } from '../../components/data/facts'
import { Panel } from '../../components/layout/screen'
import { metricNames } from '../results/run-list'

export function About({ model, nameOf }: { model: ModelDetails; nameOf: FeatureNamer }): ReactNode {
  const { performance, inputs, members, classes, sequences, sites, threshold } = model
  const section = 'features'
  const tables = [
    ...tableIfAny({
      id: 'measures',
      title: 'Other measures',
      caption: 'From the same validation, with 95% intervals.',
      section,
      columns: [
        ['Measure', 'text'],
        ['Value', 'estimate'],
      ],
      rows: performance.measures.map(({ name, ...estimate }) => [capitalised(name), estimate]),
    }),
    ...tableIfAny({
      id: 'inputs',
      title: 'Inputs',
      caption: 'As they were among the training patients.',
      section,
      columns: [
        ['Input', 'text'],
        ['Mean', 'number'],
        ['SD', 'number'],
        ['Categories', 'text'],
        ['Missing', 'share'],
      ],
      rows: inputs.map(({ name, moments, levels, missing }) => [
        featureCell(name, nameOf),
        moments?.mean ?? null,
        moments?.sd ?? null,
        levels?.map((level) => `${level.name} ${percent(level.share)}`).join(', ') ?? null,
        missing,
      ]),
    }),
  ]
  return (
    <>
      <Headline
        metric={metricNames[performance.headline.metric]}
        estimate={performance.headline}
        baselines={performance.baselines}
        question={model.question}
      >
        <p>On held-out patients, by {performance.description}.</p>
      </Headline>
      <Panel title="What it is">
        <Facts
          facts={{
            Predicts: classes.join(', ') || 'survival',
            ...(threshold !== null && {
              Threshold: `${classes[1]} above a probability of ${significant(threshold)}`,
            }),
            Learner: [...new Set(members.map((member) => member.model))].join(', ') || 'withheld',
            'Training patients': model.patients,
            Inputs: inputs.length,
            Reads:
              sequences.join(', ') ||
              (model.readsImages ? 'any scan, with its mask' : 'tables only'),
            ...(sites.length > 0 && { Sites: sites.join(', ') }),
          }}
        />
        <p className="field-help selectable">
          Made by Gyrus {model.gyrusVersion}. SHA-256 <code>{model.fingerprint}</code>
        </p>
      </Panel>
      {tables.map((table) => (
        <TableCard key={table.id} table={table} />
      ))}
    </>
  )
}
