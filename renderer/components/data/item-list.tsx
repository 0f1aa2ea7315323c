import type { ReactNode } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import '../controls/forms.css'

interface ItemListProps<Id> {
  readonly label: string
  readonly width: number
  readonly items: readonly { readonly id: Id; readonly name: string; readonly content: ReactNode }[]
  readonly value: Id
  readonly onChange: (id: Id) => void
}

/** The list at the left of a screen. The chosen item is shown beside it. */
export function ItemList<Id extends string | number>({
  label,
  width,
  items,
  value,
  onChange,
}: ItemListProps<Id>): ReactNode {
  return (
    <ListBox
      className="item-list"
      style={{ width }}
      aria-label={label}
      selectionMode="single"
      selectionBehavior="replace"
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([id]) => onChange(id as Id)}
    >
      {items.map(({ id, name, content }) => (
        <ListBoxItem key={id} id={id} textValue={name} className="item">
          {content}
        </ListBoxItem>
      ))}
    </ListBox>
  )
}
