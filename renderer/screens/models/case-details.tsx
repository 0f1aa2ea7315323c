import { ScanEye } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import type { PredictedCase } from '../../../main/contract/model'
import { curveChart } from '../../../main/report/figures/charts/curves'
import type { FeatureNamer } from '../../../main/report/figures/feature-names'
import { figure, lookOf } from '../../../main/report/figures/panel'
import { fixed, percent } from '../../../main/report/figures/text'
import { Button } from '../../components/controls/button'
import { FeatureName } from '../../components/data/feature-name'
import { FigureCard } from '../../components/exhibits/figure-card'
import { Facts } from '../../components/data/facts'
import { counted } from '../../components/data/format'
import { Notes } from '../../components/feedback/notes'

interface CaseDetailsProps {
  readonly predicted: PredictedCase
  readonly classes: readonly string[]
  readonly curveDays: readonly number[]
  readonly nameOf: FeatureNamer
  readonly onOpen?: () => void
}

export function CaseDetails({
  predicted,
  classes,
  curveDays,
  nameOf,
  onOpen,
}: CaseDetailsProps): ReactNode {
  const { id, failure, prediction, probabilities, survival, drivers, outside, missing } = predicted
  const curve = useMemo(
    () =>
      figure(
        { id: 'survival', title: 'Predicted survival', caption: '', section: 'performance' },
        (canvas) =>
          curveChart(
            canvas,
            {
              width: 260,
              height: 200,
              x: { label: 'Days', domain: [0, curveDays.at(-1) ?? 1] },
              y: { label: 'Survival', domain: [0, 1] },
            },
            [
              {
                name: '',
                points: survival.map((y, at) => ({ x: curveDays[at], y })),
                ...lookOf(canvas.theme, 0),
              },
            ],
          ),
      ),
    [survival, curveDays],
  )
  const warnings = [
    failure ?? [],
    outside.length > 0
      ? `Check these values, each over 3 standard deviations from its training mean or of a new category: ${outside.slice(0, 8).map(nameOf).join('; ')}${outside.length > 8 ? ' and more' : ''}.`
      : [],
    missing > 0 ? `${counted(missing, 'input')} had no value and had to be filled in.` : [],
  ].flat()
  return (
    <section className="side-pane stack" aria-label="The chosen prediction" tabIndex={0}>
      <div className="row">
        <h2 className="grow">{id}</h2>
        {onOpen && (
          <Button small icon={ScanEye} onPress={onOpen}>
            View
          </Button>
        )}
      </div>
      <Notes tone="warning" notes={warnings} />
      {probabilities.length > 0 && (
        <Facts
          facts={Object.fromEntries(classes.map((name, at) => [name, fixed(probabilities[at])]))}
        />
      )}
      {survival.length > 0 && <FigureCard figure={curve} />}
      {drivers.length > 0 && (
        <div className="stack tight">
          <h3 className="eyebrow">What drove it</h3>
          <p className="field-help">+ is towards {prediction ?? 'higher risk'}, − against.</p>
          {drivers.map(({ name, share }) => (
            <div key={name}>
              <div className="row">
                <span className="grow whole">
                  <FeatureName id={name} name={nameOf(name)} />
                </span>
                <span className="number">
                  {share < 0 ? '−' : '+'}
                  {percent(Math.abs(share))}
                </span>
              </div>
              <div
                className={`driver ${share < 0 ? 'warning' : 'accent'}-tone`}
                style={{ width: percent(Math.abs(share / drivers[0].share)) }}
              />
            </div>
          ))}
        </div>
      )}
    </section>
  )
}
