import { ClipboardCheck, Play } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { application, validating } from '../../../main/contract/api/models'
import type { ListedModel, ModelDetails } from '../../../main/contract/model'
import { survivalColumns } from '../../../main/contract/tables'
import { inputNamerOf } from '../../../main/report/figures/feature-names'
import { modelNotices } from '../../../main/rules/models'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { markSaved, markUnsaved, mayDiscard } from '../../app/unsaved'
import { Button } from '../../components/controls/button'
import { SyntheticFigures } from '../../components/exhibits/synthetic'
import { Disclosure } from '../../components/layout/disclosure'
import { EmptyState } from '../../components/layout/empty-state'
import { Notes } from '../../components/feedback/notes'
import { formHandler, Remedies } from '../../components/remedies/scope'
import { SchemaFields } from '../../components/schema-form'
import { type Fields, schemaOf } from '../../components/schema-form/schema'
import { Tabs } from '../../components/layout/tabs'
import { About } from './about'
import { isChosen, NewPatients } from './new-patients'
import { PredictionList, predictionsKey, SavePredictions } from './predictions'
import { LastValidation, Validation } from './validation'

const applicationSchema = schemaOf(application)
const validationSchema = schemaOf(validating)
const survivalSchema = schemaOf(survivalColumns)

export function ModelView({
  listed: { id: modelId, runId },
  model,
}: {
  listed: ListedModel
  model: ModelDetails
}): ReactNode {
  const [source, setSource] = useState(application.parse({ modelId }))
  const [truth, setTruth] = useState<Fields>({})
  const nameOf = useMemo(() => inputNamerOf(model), [model])
  const predict = useWork(
    async () => {
      // Mark it as unsaved from the start, since closing would also lose a prediction in progress.
      markUnsaved(predictionsKey, { what: `The predictions of the model ${model.name}` })
      return invoke('models.predict', { ...source, details: true }).catch((error: unknown) => {
        markSaved(predictionsKey)
        throw error
      })
    },
    { inlineError: true },
  )
  const validate = useWork(
    async () => {
      const outPath = await invoke('shell.chooseSavePath', {
        title: 'Name a folder for the validation report',
        name: 'validation',
      })
      return outPath ? invoke('models.validate', { ...source, ...truth, outPath }) : null
    },
    { inlineError: true },
  )
  const { data: last } = useCall('models.lastValidation', { id: modelId })
  // The last validation would pass for the result of any new patients or settings, so it then goes.
  const showsLast = validate.isIdle && !isChosen(source) && Object.keys(truth).length === 0
  // Clear the results when the patients change, so that they never appear under the wrong source.
  const onSource = (changed: typeof source): void => {
    const take = (): void => {
      setSource(changed)
      predict.reset()
      validate.reset()
    }
    if (predict.data || predict.isPending)
      void mayDiscard(predictionsKey).then((agreed) => agreed && take())
    else take()
  }
  const onTruth = (changed: Fields): void => {
    setTruth(changed)
    // Keep an error visible, since it may ask for more than one answer.
    if (!validate.isError) validate.reset()
  }
  const bySource = formHandler(applicationSchema, source, onSource)
  const apply = (
    <Remedies by={bySource}>
      <NewPatients model={model} source={source} onSource={onSource} error={predict.error}>
        {predict.data && <SavePredictions predictions={predict.data} />}
        <Button
          variant="primary"
          icon={Play}
          isDisabled={!isChosen(source)}
          isPending={predict.isPending}
          onPress={() => predict.mutate()}
        >
          Predict
        </Button>
      </NewPatients>
      {predict.data ? (
        <PredictionList
          predictions={predict.data}
          cohort={source.cohort}
          runId={runId}
          nameOf={nameOf}
        />
      ) : (
        <EmptyState icon={Play} title="Choose the new patients">
          Their scans are prepared and measured as the training scans were. Predictions are for
          research, not for diagnosis.
        </EmptyState>
      )}
    </Remedies>
  )
  const hasClasses = model.classes.length > 0
  const ofTruth = [
    'patient',
    'patientSeparator',
    'subgroups',
    'seed',
    ...(hasClasses ? ['target', 'positive', 'negative', 'leaveOut'] : []),
  ]
  const validation = (
    <Remedies
      by={(remedy) => bySource(remedy) ?? formHandler(validationSchema, truth, onTruth)(remedy)}
    >
      <NewPatients model={model} source={source} onSource={onSource} error={validate.error}>
        <Button
          variant="primary"
          icon={ClipboardCheck}
          isDisabled={!isChosen(source)}
          isPending={validate.isPending}
          onPress={() => validate.mutate()}
        >
          Validate…
        </Button>
      </NewPatients>
      <Disclosure
        holds={['survival', ...ofTruth]}
        title="Their true outcome"
        summary="By default, read as in the training data"
      >
        <div className="form-grid">
          {!hasClasses && (
            <SchemaFields
              schema={survivalSchema}
              path={['survival']}
              value={truth.survival ?? {}}
              onChange={(survival) => onTruth({ ...truth, survival })}
            />
          )}
          <SchemaFields
            schema={validationSchema}
            path={[]}
            only={ofTruth}
            value={truth}
            onChange={(all) => onTruth(all as Fields)}
          />
        </div>
      </Disclosure>
      {validate.data ? (
        <Validation {...validate.data} />
      ) : last && showsLast ? (
        <LastValidation {...last} />
      ) : (
        <EmptyState icon={ClipboardCheck} title="Choose patients whose outcome is known">
          The model is scored on them as it stands. Any patient of this workspace who trained it is
          left out.
        </EmptyState>
      )}
    </Remedies>
  )
  const uses = [
    { id: 'apply', label: 'Apply to new patients', content: apply },
    { id: 'validate', label: 'External validation', content: validation },
  ]
  return (
    <SyntheticFigures value={model.synthetic ?? false}>
      <Notes tone="warning" notes={modelNotices(model)} />
      <Tabs
        label="The model"
        tabs={[
          { id: 'about', label: 'About', content: <About model={model} nameOf={nameOf} /> },
          ...(model.members.length > 0 ? uses : []),
        ]}
      />
    </SyntheticFigures>
  )
}
