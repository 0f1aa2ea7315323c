import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { EncodedModel } from '../../contract/jobs/models'
import type { ModelDetails, ModelSummary } from '../../contract/model'
import { sitesOf } from '../../engine/model/inputs'
import { holdsRows } from '../../engine/model/sharing'
import { allSequences } from '../../engine/study/protocol'
import { encodeModel, readModel, requireFitted } from '../../formats/model'
import { classNames, type ModelFile } from '../../formats/model/schema'
import { writeAtomically } from '../../formats/write-atomically'

export function summaryOf(file: ModelFile, fingerprint: string): ModelSummary {
  const { name, question, gyrusVersion, notice, performance, fitted, recipe } = file
  return {
    fingerprint,
    name,
    question,
    gyrusVersion,
    classes: classNames(file),
    members: fitted?.model.members.map(({ arm, model }) => ({ arm, model })) ?? [],
    holdsTrainingRows: fitted !== null && holdsRows(fitted.model),
    notice,
    synthetic: file.synthetic,
    performance,
    patients: file.training.patients,
    readsImages: recipe !== null,
    sequences: recipe ? allSequences(recipe.settings) : [],
  }
}

export function encoded(file: ModelFile): EncodedModel {
  const { text, fingerprint } = encodeModel(file)
  return { text, summary: summaryOf(file, fingerprint) }
}

export async function inspect({ path }: JobInput<'models.inspect'>): Promise<ModelDetails> {
  const { file, fingerprint } = await readModel(path)
  const { fitted, recipe, training } = file
  return {
    ...summaryOf(file, fingerprint),
    inputs: training.inputs,
    sites: fitted ? sitesOf(fitted.model) : [],
    horizonsDays: fitted?.model.horizonsDays ?? [],
    threshold: fitted?.model.threshold?.value ?? null,
    recipe: recipe?.settings ?? null,
    versions: recipe?.versions ?? {},
  }
}

export async function read({ path }: JobInput<'models.read'>): Promise<EncodedModel> {
  const model = await readModel(path)
  requireFitted(model)
  return { text: model.text, summary: summaryOf(model.file, model.fingerprint) }
}

export async function exportModel({
  modelPath,
  outPath,
  format,
  includeTrainingRows,
}: JobInput<'models.export'>): Promise<void> {
  const opened = await readModel(modelPath)
  const { model } = requireFitted(opened)
  if (holdsRows(model) && !includeTrainingRows) {
    throw new InputError(
      `The model ${opened.file.name} consists of its training patients' feature values, as every nearest-neighbour or kernel SVM model does.`,
      {
        action: 'If you may share those, include them',
        setting: 'includeTrainingRows',
        value: 'true',
      },
    )
  }
  const contents =
    format === 'onnx'
      ? (await import('../../formats/onnx')).modelToOnnx(model, opened.file.rows.vote)
      : opened.text
  await writeAtomically(outPath, contents)
}
