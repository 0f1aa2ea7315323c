import { existsSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { contents } from '../../../renderer/screens/help/contents'
import { isAboutCommandLine, readPage } from '../../../renderer/screens/help/sections'
import { filesUnder, manual, root, textOf } from './pages'

const everyPage = [
  ...manual,
  ...['../README.md', '../CHANGELOG.md'].map((path) => readPage(path, textOf(path))),
]
const windowSections = manual
  .filter(({ path }) => /^(tasks|window)\//.test(path))
  .flatMap(({ path, sections }) => sections.map((section) => ({ path, ...section })))
  .filter((section) => !isAboutCommandLine(section))

test('every link leads to a file, and to a heading in it', () => {
  const broken = everyPage.flatMap(({ path }) =>
    [...textOf(path).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? posix.relative('docs', posix.join('docs', path, '..', file)) : path
        if (!anchor) return !existsSync(join(root, 'docs', target))
        const page = everyPage.find((other) => other.path === target)
        return !page?.sections.some((section) => section.anchor === anchor)
      })
      .map(([link]) => `${path}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('Help lists every page but those for programmers', () => {
  const listed = [...Object.values(contents).flat(), 'architecture.md', 'contributing.md']
  expect(listed.sort()).toEqual([...manual.map(({ path }) => path), 'window/shortcuts.md'].sort())
})

test('the steps for the window name no command or option', () => {
  const naming = windowSections.filter(({ body }) => /`gyrus |[ `]--[a-z]/.test(body))
  expect(naming.map(({ path, heading }) => `${path}: ${heading}`)).toEqual([])
})

test('every control that those steps name in bold is in the window', () => {
  const source = filesUnder('renderer', /\.tsx?$/)
    .map((path) => readFileSync(join(root, 'renderer', path), 'utf8'))
    .join()
  // A form that is made from a schema names such a control after its setting.
  const fromSchemas = ['Kind']
  const absent = windowSections.flatMap(({ path, body }) =>
    [...body.matchAll(/\*\*(.+?)\*\*/g)]
      .filter(([, name]) => !source.includes(name) && !fromSchemas.includes(name))
      .map(([, name]) => `${path}: ${name}`),
  )
  expect(absent).toEqual([])
})
