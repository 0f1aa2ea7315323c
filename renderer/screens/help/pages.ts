import { commands } from '../../../main/contract/commands'
import { contents } from './contents'
import { type Page, readPage } from './sections'

const texts = import.meta.glob<string>(['./**/*.md', '!**/{architecture,contributing}.md'], {
  base: '../../../docs',
  eager: true,
  query: '?raw',
  import: 'default',
})
const pictures = import.meta.glob<string>('./**/*.png', {
  base: '../../../docs',
  eager: true,
  import: 'default',
})

const modifier = navigator.userAgent.includes('Mac') ? 'Cmd' : 'Ctrl'
const shortcuts = [
  '# Keyboard shortcuts',
  'These keys work on every screen. [Cohort](cohort.md#keys), [Review](review.md#keys) and the [viewer](viewer.md#move-around) have more keys of their own.\n',
  '| Action | Keys |\n| --- | --- |',
  ...Object.values(commands).map(
    ({ label, accelerator }) => `| ${label} | \`${accelerator.replace('CmdOrCtrl', modifier)}\` |`,
  ),
].join('\n')

const allTexts: Record<string, string> = { ...texts, './window/shortcuts.md': shortcuts }

export const groups: readonly { name: string; pages: readonly Page[] }[] = Object.entries(
  contents,
).map(([name, paths]) => ({
  name,
  pages: paths.map((path) => readPage(path, allTexts[`./${path}`])),
}))

export const pages: ReadonlyMap<string, Page> = new Map(
  groups.flatMap((group) => group.pages).map((page) => [page.path, page]),
)

/** The address of a picture, by its path within `docs/`. */
export function pictureAt(path: string): string {
  return pictures[`./${path}`]
}
