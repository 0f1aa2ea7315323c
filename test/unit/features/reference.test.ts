import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isStandard } from '../../../main/engine/features/plan'
import { featureSettings } from '../../../main/engine/features/settings'
import { families } from '../../../main/engine/features/table'
import {
  markdownTable,
  paragraphs,
  parameterTable,
  sharedSettings,
} from '../../support/parameter-table'

const path = join(import.meta.dirname, '../../../docs/reference/feature-reference.md')

const introduction = `# Feature reference

This page lists every feature and setting. [Features](features.md) explains the settings by example.

For example, \`{ use: glcm, features: [contrast] }\` chooses one feature by its id. Its column is then named
\`original_cm_contrast_3D_avg\`, where \`cm\` is the family's tag. A feature with a dagger (†) is computed only if you name it,
or set \`features: all\`.`

const { normalise, resample, resegment, smallestRegion, images, maps } = featureSettings.shape
const nested = { normalise, resample, resegment, smallestRegion, maps, images: images.unwrap() }
const { sharedTable, tableOf } = sharedSettings(families)
const statistics = families.find(({ id }) => id === 'statistics')

function meaningOf(family, { id, doc, undefinedWhen }) {
  const isRepeated =
    family.id === 'histogram' &&
    statistics.features.some((other) => other.id === id && other.doc === doc)
  if (isRepeated) return 'As in the intensity statistics.'
  return undefinedWhen ? `${doc} Missing if ${undefinedWhen}.` : doc
}

function section(family) {
  const { id, title, tag, doc, params, features, pyradiomics } = family
  const dagger = (feature, convention) => (isStandard(family, feature, convention) ? '' : ' †')
  const columns = Object.entries({
    Id: (feature) => `\`${feature.id}\`${dagger(feature, 'ibsi')}`,
    Name: (feature) => feature.name,
    IBSI: (feature) => feature.ibsi,
    PyRadiomics: (feature) =>
      feature.pyradiomics && `\`${feature.pyradiomics}\`${dagger(feature, 'pyradiomics')}`,
    'Formula and meaning': (feature) => meaningOf(family, feature),
  }).filter(([, cellOf]) => features.some(cellOf))
  return [
    `## ${title}`,
    `\`use: ${id}\`, tag \`${tag}\`${pyradiomics ? `, PyRadiomics' class \`${pyradiomics}\`` : ''}. ${doc}`,
    markdownTable(
      columns.map(([heading]) => heading),
      features.map((feature) => columns.map(([, cellOf]) => cellOf(feature) ?? '')),
    ),
    tableOf(params),
  ]
}

test('docs/reference/feature-reference.md is current', async () => {
  const page = paragraphs([
    introduction,
    '## Settings',
    parameterTable(featureSettings.omit({ families: true })),
    ...Object.entries(nested).flatMap(([name, schema]) => [
      `### \`${name}\``,
      parameterTable(schema.unwrap()),
    ]),
    '### Shared settings',
    'Several families have these settings.',
    sharedTable,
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
