import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isStandard } from '../../../main/engine/features/plan'
import { featureSettings } from '../../../main/engine/features/settings'
import { families } from '../../../main/engine/features/table'
import {
  markdownTable,
  paragraphs,
  parameterList,
  sharedSettings,
} from '../../support/reference-pages'

const path = join(import.meta.dirname, '../../../docs/reference/feature-reference.md')

const introduction = `# Feature reference

This page lists every feature and setting. [Features](features.md) explains the settings by example.

For example, \`{ use: glcm, features: [contrast] }\` chooses one feature by its id. Its column is then named
\`original_cm_contrast_3D_avg\`, where \`cm\` is the family's tag. A feature with a dagger (†) is computed only if you name it,
or set \`features: all\`.`

const { normalise, resample, resegment, smallestRegion, images, maps } = featureSettings.shape
const nested = { normalise, resample, resegment, smallestRegion, maps, images: images.unwrap() }
const { sharedList, listOf } = sharedSettings(families)
const statistics = families.find(({ id }) => id === 'statistics')

const isAsInStatistics = (family, { id, doc }) =>
  family !== statistics && statistics.features.some((other) => other.id === id && other.doc === doc)

function section(family) {
  const { id, title, tag, doc, params, pyradiomics } = family
  const repeated = family.features.filter((feature) => isAsInStatistics(family, feature))
  const features = family.features.filter((feature) => !repeated.includes(feature))
  const dagger = (feature, convention) => (isStandard(family, feature, convention) ? '' : ' †')
  const columns = Object.entries({
    Id: (feature) => `\`${feature.id}\`${dagger(feature, 'ibsi')}`,
    Name: (feature) => feature.name,
    IBSI: (feature) => feature.ibsi,
    PyRadiomics: (feature) =>
      feature.pyradiomics && `\`${feature.pyradiomics}\`${dagger(feature, 'pyradiomics')}`,
    'Formula and meaning': ({ doc, undefinedWhen }) =>
      undefinedWhen ? `${doc} Missing if ${undefinedWhen}.` : doc,
  }).filter(([, cellOf]) => features.some(cellOf))
  return [
    `## ${title}`,
    `\`use: ${id}\`, tag \`${tag}\`${pyradiomics ? `, PyRadiomics' class \`${pyradiomics}\`` : ''}. ${doc}`,
    markdownTable(
      columns.map(([heading]) => heading),
      features.map((feature) => columns.map(([, cellOf]) => cellOf(feature) ?? '')),
    ),
    repeated.length > 0 &&
      `This family also has these features, which are defined as in the [intensity statistics](#intensity-statistics). Their IBSI codes are in brackets: ${repeated.map(({ id, ibsi }) => `\`${id}\` (${ibsi})`).join(', ')}.`,
    listOf(params),
  ]
}

test('docs/reference/feature-reference.md is current', async () => {
  const page = paragraphs([
    introduction,
    '## Settings',
    parameterList(featureSettings.omit({ families: true })),
    ...Object.entries(nested).flatMap(([name, schema]) => [
      `### \`${name}\``,
      parameterList(schema.unwrap()),
    ]),
    '### Shared settings',
    'Several families have these settings.',
    sharedList,
    ...families.flatMap(section),
  ])
  await expect(`${page}\n`).toMatchFileSnapshot(path)
})

test.each(families)(
  'every feature of $id has its own id, a name and a description',
  ({ features }) => {
    expect(new Set(features.map(({ id }) => id)).size).toBe(features.length)
    expect(features.filter(({ name, doc }) => !name || !doc.endsWith('.'))).toEqual([])
  },
)
