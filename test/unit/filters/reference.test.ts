import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { responseNames } from '../../../main/engine/filters/apply'
import { filters } from '../../../main/engine/filters/table'
import { formatted, parameterTable } from '../../support/parameter-table'

const path = join(import.meta.dirname, '../../../docs/reference/filters.md')

function section({ id, doc, params }) {
  const names = responseNames({ use: id }).map((name) => `\`${name}\``)
  const listed =
    names.length > 13 ? `${names.length}, from ${names[0]} to ${names.at(-1)}` : names.join(', ')
  return [`### \`${id}\``, doc, `Responses by default: ${listed}.`, parameterTable(params)].join(
    '\n\n',
  )
}

test('the reference in docs/reference/filters.md is current', async () => {
  const [manual] = readFileSync(path, 'utf8').split('## Reference')
  const note =
    'This section is generated from the table of filters by `npx vitest run -u test/unit/filters/reference`.'
  const page = [`${manual}## Reference`, note, ...filters.map(section)].join('\n\n')
  await expect(await formatted(page, path)).toMatchFileSnapshot(path)
})
