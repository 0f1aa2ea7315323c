import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { responseNames } from '../../../main/engine/filters/apply'
import { filters } from '../../../main/engine/filters/table'
import { paragraphs, sharedSettings } from '../../support/reference-pages'

const path = join(import.meta.dirname, '../../../docs/reference/filters.md')

const { sharedList, listOf } = sharedSettings(filters)

function section({ id, doc, params }) {
  const names = responseNames({ use: id }).map((name) => `\`${name}\``)
  const images =
    names.length > 3
      ? `${names.length} images, from ${names[0]} to ${names.at(-1)}`
      : names.join(', ')
  const isObvious = images === `\`${id}\``
  return [
    `### \`${id}\``,
    isObvious ? doc : `${doc} By default it gives ${images}.`,
    listOf(params),
  ]
}

test('the reference in docs/reference/filters.md is current', async () => {
  const [written] = readFileSync(path, 'utf8').split('## Shared settings')
  const page = paragraphs([
    `${written}## Shared settings`,
    'Several filters have these settings.',
    sharedList,
    '## All filters',
    ...filters.flatMap(section),
  ])
  await expect(`${page}\n`).toMatchFileSnapshot(path)
})
