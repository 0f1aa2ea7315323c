import { InputError } from '../../contract/errors'
import type { FeatureParams } from '../../contract/jobs/features'
import { parseInput } from '../../contract/parse-input'
import { planOf } from '../../engine/features/plan'
import { featureSettings } from '../../engine/features/settings'
import { readYaml } from '../yaml-file'
import { fromPyradiomics } from './pyradiomics'

const pyradiomicsKeys = ['setting', 'imageType', 'featureClass', 'voxelSetting']

function fromStudy(document: object, path: string): FeatureParams {
  if (!('features' in document))
    return { settings: parseInput(featureSettings, document, path), notes: [] }
  const others = Object.keys(document).filter((key) => key !== 'features')
  return {
    settings: parseInput(featureSettings, document.features, `${path}, features`),
    notes:
      others.length > 0
        ? [`${path}: only its features section is used, not ${others.join(', ')}.`]
        : [],
  }
}

/** The features section of a study, alone or within its study, or a PyRadiomics parameter file. */
export async function readFeatureParams(path: string): Promise<FeatureParams> {
  const document = await readYaml(path)
  if (
    typeof document !== 'object' ||
    document === null ||
    Array.isArray(document) ||
    Object.keys(document).length === 0
  ) {
    throw new InputError(
      `${path} holds no settings. Give the features section of a study, or a PyRadiomics parameter file.`,
    )
  }
  const params = pyradiomicsKeys.some((key) => key in document)
    ? fromPyradiomics((await readYaml(path, true)) as object, path)
    : fromStudy(document, path)
  try {
    planOf(params.settings)
  } catch (error) {
    throw error instanceof InputError ? error.about(path) : error
  }
  return params
}
