import { ClipboardCheck, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { application, validating } from '../../../main/contract/api/models'
import type { ListedModel, ModelDetails } from '../../../main/contract/model'
import { survivalColumns } from '../../../main/contract/tables'
import { useAction, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { Button } from '../../components/button'
import { Disclosure } from '../../components/disclosure'
import { EmptyState } from '../../components/empty-state'
import { Notes } from '../../components/notes'
import { SchemaFields } from '../../components/schema-form'
import { type Fields, schemaOf } from '../../components/schema-form/schema'
import { Tabs } from '../../components/tabs'
import { About } from './about'
import { isChosen, NewPatients } from './new-patients'
import { PredictionList, SavePredictions } from './predictions'
import { Validation } from './validation'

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
  const predict = useAction('models.predict', { inlineError: true })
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
  // What is shown always belongs to the patients who are named above it.
  const onSource = (changed: typeof source): void => {
    setSource(changed)
    predict.reset()
    validate.reset()
  }
  const apply = (
    <>
      <NewPatients model={model} source={source} onSource={onSource} error={predict.error}>
        {predict.data && <SavePredictions predictions={predict.data} />}
        <Button
          variant="primary"
          icon={Play}
          isDisabled={!isChosen(source)}
          isPending={predict.isPending}
          onPress={() => predict.mutate({ ...source, details: true })}
        >
          Predict
        </Button>
      </NewPatients>
      {predict.data ? (
        <PredictionList predictions={predict.data} cohort={source.cohort} runId={runId} />
      ) : (
        <EmptyState icon={Play} title="Choose the new patients">
          Their scans are prepared and measured as the training scans were. Predictions are for
          research, not for diagnosis.
        </EmptyState>
      )}
    </>
  )
  const hasClasses = model.classes.length > 0
  const validation = (
    <>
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
        opensOn={validate.error}
        title="Their true outcome"
        summary="By default, read as in the training data"
      >
        <div className="form-grid">
          {!hasClasses && (
            <SchemaFields
              schema={survivalSchema}
              path={['survival']}
              value={truth.survival ?? {}}
              onChange={(survival) => setTruth({ ...truth, survival })}
            />
          )}
          <SchemaFields
            schema={validationSchema}
            path={[]}
            only={['patient', 'seed', ...(hasClasses ? ['target', 'positive', 'negative'] : [])]}
            value={truth}
            onChange={(all) => setTruth(all as Fields)}
          />
        </div>
      </Disclosure>
      {validate.data ? (
        <Validation {...validate.data} />
      ) : (
        <EmptyState icon={ClipboardCheck} title="Choose patients whose outcome is known">
          The model is scored on them as it stands. Any patient of this workspace who trained it is
          left out.
        </EmptyState>
      )}
    </>
  )
  const uses = [
    { id: 'apply', label: 'Apply to new patients', content: apply },
    { id: 'validate', label: 'External validation', content: validation },
  ]
  return (
    <>
      <Notes tone="warning" notes={model.notice ? [model.notice] : []} />
      <Tabs
        label="The model"
        tabs={[
          { id: 'about', label: 'About', content: <About model={model} /> },
          ...(model.members.length > 0 ? uses : []),
        ]}
      />
    </>
  )
}
