import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { learners } from '../../../main/engine/learning/learners'
import { selectors } from '../../../main/engine/learning/selectors'
import { steps } from '../../../main/engine/learning/steps'
import { formatted, parameterTable } from '../../support/parameter-table'

const path = join(import.meta.dirname, '../../../docs/reference/learners.md')

test('the reference in docs/reference/learners.md is current', async () => {
  const [manual] = readFileSync(path, 'utf8').split('## Reference')
  const tables = Object.entries({ Steps: steps, Selectors: selectors, Learners: learners })
  const page = [
    `${manual}## Reference`,
    'Generated from the tables by `npx vitest run -u test/unit/learning/reference`.',
    ...tables.flatMap(([title, table]) => [
      `### ${title}`,
      ...table.flatMap(({ id, doc, outcomes, params }) => [
        `#### \`${id}\``,
        `For ${outcomes.join(' and ')}. ${doc}`,
        parameterTable(params),
      ]),
    ]),
  ]
  await expect(await formatted(page.join('\n\n'), path)).toMatchFileSnapshot(path)
})
