import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { learners } from '../../../main/engine/learning/learners'
import { selectors } from '../../../main/engine/learning/selectors'
import { steps } from '../../../main/engine/learning/steps'
import { paragraphs, sharedSettings } from '../../support/reference-pages'

const path = join(import.meta.dirname, '../../../docs/reference/learners.md')

test('the reference in docs/reference/learners.md is current', async () => {
  const [written] = readFileSync(path, 'utf8').split('## Shared settings')
  const tables = Object.entries({ Steps: steps, Selectors: selectors, Learners: learners })
  const { sharedList, listOf } = sharedSettings(tables.flatMap(([, table]) => table))
  const page = paragraphs([
    `${written}## Shared settings`,
    'Several selectors and learners have these settings.',
    sharedList,
    ...tables.flatMap(([title, table]) => [
      `## ${title}`,
      ...table.flatMap(({ id, doc, outcomes, params }) => [
        `### \`${id}\``,
        outcomes.length > 1 ? doc : `For ${outcomes[0]} only. ${doc}`,
        listOf(params),
      ]),
    ]),
  ])
  await expect(`${page}\n`).toMatchFileSnapshot(path)
})
