import fc from 'fast-check'
import { expect, test } from 'vitest'
import { searchOver } from '../../../renderer/screens/help/search'
import { followLink, plainText, readPage } from '../../../renderer/screens/help/sections'
import { manual } from './pages'

const search = searchOver(manual)
const placesOf = (query: string) =>
  search(query).map(({ page, section }) => `${page.path}#${section.anchor}`)

test('a page is cut at its headings, but not at a comment in a code block', () => {
  const text = '# `a-b`\nOne\n```sh\n# comment\n```\n## Why, then?\nTwo\n### Why then\n'
  expect(readPage('a.md', text).sections).toEqual([
    { heading: 'a-b', anchor: 'a-b', level: 1, body: '\nOne\n```sh\n# comment\n```\n' },
    { heading: 'Why, then?', anchor: 'why-then', level: 2, body: '\nTwo\n' },
    { heading: 'Why then', anchor: 'why-then-1', level: 3, body: '\n' },
  ])
})

test('links are relative to their page, so two pages may share a name', () => {
  expect(followLink('window/models.md', '../reference/models.md#onnx')).toEqual({
    path: 'reference/models.md',
    anchor: 'onnx',
  })
  expect(followLink('window/models.md', '#share')).toEqual({
    path: 'window/models.md',
    anchor: 'share',
  })
  expect(followLink('install.md', '../LICENSE')).toBeNull()
  expect(followLink('install.md', 'https://example.org/docs/install.md')).toBeNull()
})

test('a snippet has no Markdown marks', () => {
  const text =
    '| Key | Does |\n| --- | --- |\n| `A` | **Accepts** [it](a.md) |\n\n- ![A picture](a.png)Next'
  expect(plainText(text)).toBe('Key · Does · A · Accepts it · Next')
})

test.each([
  ['How do I remove faces?', 'reference/images.md#removing-the-face'],
  ['brush size', 'window/viewer.md#edit-a-mask'],
  ['backup', 'reference/workspace.md#backup'],
  ['export pdf', 'window/results.md#export'],
  ['tumor volume from PACS', 'tasks/volumes-from-pacs.md#from-a-pacs-export-to-tumour-volumes'],
  ['disk full', 'troubleshooting.md#messages'],
])('"%s" finds its section among the first three', (query, place) => {
  expect(placesOf(query).slice(0, 3)).toContain(place)
})

test('American spelling and other endings find the same sections', () => {
  expect(placesOf('edema').length).toBeGreaterThan(3)
  expect(placesOf('edema')).toEqual(placesOf('oedema'))
  expect(placesOf('normalizing gray tumors')).toEqual(placesOf('normalisation grey tumour'))
})

test('a snippet shows the word, however far into the section it stands', () => {
  const results = search('pseudonym').filter(({ section }) => /pseudonym/i.test(section.body))
  expect(results.length).toBeGreaterThan(3)
  for (const { snippet } of results) expect(snippet).toMatch(/pseudonym/i)
})

test('any text may be typed', () => {
  expect(search('zzzz')).toEqual([])
  expect(search('(*[')).toEqual([])
  const small = searchOver(manual.slice(0, 2))
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (query) =>
      small(query).every(({ snippet }) => snippet.length < 140),
    ),
    { seed: 1, numRuns: 30 },
  )
})
