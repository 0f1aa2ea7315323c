import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isStandard } from '../../../main/engine/features/plan'
import { featureSettings } from '../../../main/engine/features/settings'
import { families } from '../../../main/engine/features/table'
import { formatted, parameterTable } from '../../support/parameter-table'

const path = join(import.meta.dirname, '../../../docs/reference/feature-reference.md')

const introduction = `# Feature reference

This page is generated from the engine's tables by \`npx vitest run -u test/unit/features/reference\`.
[Features](features.md) explains the settings by example.

A feature is chosen by its id, and its column is named \`<image>_<tag>_<id>\`. A dagger (†) marks one that its
convention computes only when it is named, or with \`features: all\`.`

const { normalise, resample, resegment, smallestRegion, images, maps } = featureSettings.shape
const nested = { normalise, resample, resegment, smallestRegion, maps, images: images.unwrap() }

function section(family) {
  const { id, title, tag, doc, params, features, pyradiomics } = family
  const dagger = (feature, convention) => (isStandard(family, feature, convention) ? '' : ' †')
  const rows = features.map((feature) =>
    [
      `\`${feature.id}\`${dagger(feature, 'ibsi')}`,
      feature.name,
      feature.ibsi ?? '',
      feature.pyradiomics ? `\`${feature.pyradiomics}\`${dagger(feature, 'pyradiomics')}` : '',
      feature.doc.replaceAll('|', '\\|') +
        (feature.undefinedWhen ? ` Missing where ${feature.undefinedWhen}.` : ''),
    ].join(' | '),
  )
  return [
    `## ${title}`,
    `\`use: ${id}\`, tag \`${tag}\`${pyradiomics ? `, PyRadiomics' class \`${pyradiomics}\`` : ''}. ${doc}`,
    ['id | name | IBSI | PyRadiomics | formula and meaning', '- | - | - | - | -', ...rows]
      .map((row) => `| ${row} |`)
      .join('\n'),
    parameterTable(params),
  ]
}

test('docs/reference/feature-reference.md is current', async () => {
  const page = [
    introduction,
    '## Settings',
    parameterTable(featureSettings.omit({ families: true })),
    ...Object.entries(nested).flatMap(([name, schema]) => [
      `### \`${name}\``,
      parameterTable(schema.unwrap()),
    ]),
    ...families.flatMap(section),
  ]
  await expect(await formatted(page.join('\n\n'), path)).toMatchFileSnapshot(path)
})

test.each(families)(
  'every feature of $id has its own id, a name and a description',
  ({ features }) => {
    expect(new Set(features.map(({ id }) => id)).size).toBe(features.length)
    expect(features.filter(({ name, doc }) => !name || !doc.endsWith('.'))).toEqual([])
  },
)
