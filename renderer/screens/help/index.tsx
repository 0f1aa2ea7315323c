import { type ReactNode, useState } from 'react'
import { Link, ListBox, ListBoxItem } from 'react-aria-components'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { commands } from '../../../main/contract/commands'
import { Dialog } from '../../components/layout/dialog'
import './help.css'

const texts = import.meta.glob<string>('../../../docs/**/*.md', {
  eager: true,
  query: '?raw',
  import: 'default',
})
const pictures = import.meta.glob<string>('../../../docs/**/*.png', {
  eager: true,
  import: 'default',
})

const modifier = navigator.userAgent.includes('Mac') ? 'Cmd' : 'Ctrl'
const shortcuts = [
  '# Shortcuts',
  'The keys of the viewer and the Review screen are on [their own page](viewer.md).\n',
  '| Action | Keys |\n| --- | --- |',
  ...Object.values(commands).map(
    ({ label, accelerator }) => `| ${label} | \`${accelerator.replace('CmdOrCtrl', modifier)}\` |`,
  ),
].join('\n')

/** The pages of docs/, in the order of the work; any other follows. */
const firstPages = [
  ...['overview', 'shortcuts', 'images', 'tables', 'workspace', 'viewer', 'segmentation', 'study'],
  ...['preprocessing', 'regions', 'features', 'filters', 'measurements', 'perfusion', 'learners'],
  ...['validation', 'leakage', 'reports', 'models', 'troubleshooting'],
]

function rank(id: string): number {
  const place = firstPages.indexOf(id.replace('.md', ''))
  return place < 0 ? firstPages.length : place
}

const pages = Object.entries({ shortcuts, ...texts })
  .map(([path, text]) => ({
    id: path.replace(/.*\//, ''),
    title: /^# (.*)/m.exec(text)?.[1].replaceAll('`', '') ?? path,
    text,
  }))
  .sort((a, b) => rank(a.id) - rank(b.id))

export function Help({ onClose }: { onClose: () => void }): ReactNode {
  const [page, setPage] = useState(pages[0])
  const components: Components = {
    // The window goes nowhere, so only a link to another page of help is a link.
    a: ({ href = '', children }) => {
      const target = pages.find(({ id }) => id === href.split('#')[0].replace(/.*\//, ''))
      return target ? <Link onPress={() => setPage(target)}>{children}</Link> : children
    },
    img: ({ src, alt }) => (
      <img src={pictures[`../../../docs/${String(src).replace('../', '')}`]} alt={alt} />
    ),
  }
  return (
    <Dialog title="Help" width={1060} onClose={onClose}>
      <div className="help">
        <ListBox
          aria-label="Pages"
          items={pages}
          selectionMode="single"
          selectionBehavior="replace"
          disallowEmptySelection
          escapeKeyBehavior="none"
          selectedKeys={[page.id]}
          onSelectionChange={([id]) => setPage(pages.find((other) => other.id === id) ?? page)}
        >
          {({ title }) => <ListBoxItem className="option">{title}</ListBoxItem>}
        </ListBox>
        <article key={page.id} className="selectable" tabIndex={0}>
          <Markdown remarkPlugins={[remarkGfm]} components={components}>
            {page.text}
          </Markdown>
        </article>
      </div>
    </Dialog>
  )
}
