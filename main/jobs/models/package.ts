import { version } from '../../../package.json'
import type { EncodedModel, ModelOrigin, PackagedModel } from '../../contract/jobs/models'
import type { Analysed } from '../../contract/results'
import { byName } from '../../engine/learning/transforms/kind'
import { summariseInput } from '../../engine/model/distribution'
import { inputsOf } from '../../engine/model/inputs'
import { describeHeadline, performanceOf } from '../../engine/model/performance'
import { probeOf } from '../../engine/model/probe'
import { fitReference } from '../../engine/model/reference'
import { forSharing, holdsRows, substituteOf } from '../../engine/model/sharing'
import { anySynthetic } from '../../engine/synthetic/patient-ids'
import type { FinalModel } from '../../engine/validation/fitting/final-model'
import type { Plan } from '../../engine/validation/plan'
import { modelLimits } from '../../formats/model'
import type { ModelFile } from '../../formats/model/schema'
import { traineesOf } from '../../formats/model/trainees'
import { writeAtomically } from '../../formats/write-atomically'
import { encoded } from './library'
import { provenanceOf } from './provenance'

/**
 * Adds a fitted model to the file `bare`. If the file would be too large to open, adds a notice
 * instead.
 */
function withFittedModel(bare: ModelFile, fitted: FinalModel, plan: Plan): EncodedModel {
  const model = forSharing(fitted, plan)
  const { columns, patients } = plan.data.dataset
  const named = byName(columns)
  const inputs = inputsOf(model).flatMap((input) => {
    const column = named.get(input.name)
    return column ? summariseInput(input, column, patients) : []
  })
  const whole = encoded({
    ...bare,
    training: { ...bare.training, inputs },
    fitted: { model, probe: probeOf(model, inputs) },
  })
  if (Buffer.byteLength(whole.text) <= modelLimits.bytes) return whole
  const notice = 'The model is too large for a model file. Train fewer or smaller trees.'
  return encoded({ ...bare, notice })
}

const rowsReason =
  "The final model consists of the training patients' feature values, as a nearest-neighbour or kernel SVM model does, so the model file leaves it out"

export async function packageModel(
  plan: Plan,
  { results, model }: Analysed,
  { source, endpoints }: ModelOrigin,
  outPath: string,
): Promise<PackagedModel> {
  const { seed, cohort } = results
  const [validation] = results.validations
  const { patients, classPatients, events } = cohort
  const { scanKeys, volumeColumn, ...provenance } = await provenanceOf(source, results, endpoints)
  const inputs = inputsOf(model).map(({ name }) => name)
  const bare: ModelFile = {
    ...provenance,
    gyrusVersion: version,
    seed,
    notice: null,
    ...(anySynthetic(plan.data.dataset.patients) && { synthetic: true }),
    performance: performanceOf(validation, validation.overall),
    training: { patients, classPatients: [...classPatients], events, inputs: [] },
    trainees: traineesOf(plan.data.dataset, inputs, scanKeys),
    reference: fitReference(plan, volumeColumn),
    fitted: null,
  }

  function withoutRows(): EncodedModel {
    const substitute = substituteOf(plan, results)
    if (!substitute)
      return encoded({ ...bare, notice: `${rowsReason}, and holds only its figures.` })
    const { result } = substitute
    const title = plan.arms.length > 1 ? `${result.model} on ${result.arm}` : result.model
    const performance = performanceOf(validation, result)
    const notice =
      `${rowsReason}. It holds instead ${title}, the best-validated candidate that stores no rows, with its own ${describeHeadline(performance.headline)}. ` +
      "That is not the run's headline, and it may be a little high, since this candidate was chosen for its score."
    const name = `${bare.name} (${title})`
    return withFittedModel({ ...bare, name, notice, performance }, substitute.model, plan)
  }

  const final = withFittedModel(bare, model, plan)
  const allowed = 'table' in source && source.includeTrainingRows
  const written = holdsRows(model) && !allowed ? withoutRows() : final
  await writeAtomically(outPath, written.text)
  return {
    written: written.summary,
    usable: [...new Set([final, written])].filter(({ summary }) => summary.members.length > 0),
  }
}
