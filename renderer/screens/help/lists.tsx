import { type ReactNode, useMemo } from 'react'
import { Header, ListBox, ListBoxItem, ListBoxSection } from 'react-aria-components'
import { groups, pages } from './pages'
import { searchOver } from './search'
import type { Place } from './sections'

const search = searchOver([...pages.values()])

interface ListProps {
  readonly place: Place
  readonly onGo: (place: Place) => void
}

export function PageList({ place, onGo }: ListProps): ReactNode {
  return (
    <ListBox
      aria-label="Pages"
      className="help-list"
      selectionMode="single"
      selectionBehavior="replace"
      disallowEmptySelection
      escapeKeyBehavior="none"
      selectedKeys={[place.path]}
      onSelectionChange={([path]) => onGo({ path: String(path) })}
    >
      {groups.map((group) => (
        <ListBoxSection key={group.name}>
          <Header className="eyebrow">{group.name}</Header>
          {group.pages.map(({ path, title }) => (
            <ListBoxItem key={path} id={path} className="option">
              {title}
            </ListBoxItem>
          ))}
        </ListBoxSection>
      ))}
    </ListBox>
  )
}

export function ResultList({ query, place, onGo }: ListProps & { query: string }): ReactNode {
  const results = useMemo(() => search(query), [query])
  return (
    <ListBox
      aria-label="Search results"
      className="help-list"
      renderEmptyState={() => <p className="muted option">Nothing was found. Try another word.</p>}
    >
      {results.map(
        ({ page: { path, title }, section: { anchor, heading, level }, snippet }, rank) => (
          <ListBoxItem
            // Named by rank, so that the focus stays on the best result while typing reorders them.
            key={rank}
            id={rank}
            textValue={heading}
            className="option help-result"
            data-shown={(path === place.path && anchor === place.anchor) || undefined}
            onAction={() => onGo({ path, anchor })}
          >
            <span>
              {level > 1 && `${title} › `}
              <strong>{heading}</strong>
            </span>
            <span className="muted">{snippet}</span>
          </ListBoxItem>
        ),
      )}
    </ListBox>
  )
}
