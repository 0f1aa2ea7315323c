import { readFile, stat } from 'node:fs/promises'
import { parse, YAMLError } from 'yaml'
import { InputError } from '../../contract/errors'
import type { FeatureParams } from '../../contract/jobs/features'
import { parseInput } from '../../contract/parse-input'
import { planOf } from '../../engine/features/plan'
import { featureSettings } from '../../engine/features/settings'
import { fromPyradiomics } from './pyradiomics'

const mostBytes = 1 << 20
const pyradiomicsKeys = ['setting', 'imageType', 'featureClass', 'voxelSetting']

function parseMapping(text: string, source: string, intAsBigInt: boolean): Record<string, unknown> {
  let document: unknown
  try {
    document = parse(text, { intAsBigInt, merge: true, logLevel: 'error' })
  } catch (error) {
    // The parser throws a ReferenceError for an alias with no anchor, or too many aliases.
    if (!(error instanceof YAMLError || error instanceof ReferenceError)) throw error
    throw new InputError(
      `${source} is not valid YAML or JSON: ${error.message.split('\n')[0].replace(/:$/, '.')}`,
    )
  }
  if (typeof document === 'object' && document !== null && !Array.isArray(document)) {
    return document as Record<string, unknown>
  }
  throw new InputError(
    `${source} holds no settings. Give the features section of a study, or a PyRadiomics parameter file.`,
  )
}

/** The features section of a study, alone or within its study, or a PyRadiomics parameter file. */
export function parseFeatureParams(text: string, source: string): FeatureParams {
  const document = parseMapping(text, source, false)
  const params = pyradiomicsKeys.some((key) => key in document)
    ? fromPyradiomics(parseMapping(text, source, true), source)
    : { settings: parseInput(featureSettings, document.features ?? document, source), notes: [] }
  try {
    planOf(params.settings)
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${source}: ${error.message}`) : error
  }
  const others =
    'features' in document ? Object.keys(document).filter((key) => key !== 'features') : []
  const unused =
    others.length > 0
      ? [`${source}: only its features section is used, not ${others.join(', ')}.`]
      : []
  return { ...params, notes: [...params.notes, ...unused] }
}

export async function readFeatureParams(path: string): Promise<FeatureParams> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile())
    throw new InputError(`${path}: there is no such parameter file. Check the path.`)
  if (stats.size > mostBytes)
    throw new InputError(`${path} is over 1 MB, so it is not a parameter file. Check the path.`)
  return parseFeatureParams(await readFile(path, 'utf8'), path)
}
