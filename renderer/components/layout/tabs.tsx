import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { Option } from '../controls/select'

interface TabsProps<Id> {
  readonly label: string
  readonly tabs: readonly (Option<Id> & {
    readonly content: ReactNode
    /** The settings inside. A remedy for one of them shows this tab. */
    readonly holds?: readonly string[]
  })[]
  /** Leave both out for tabs that keep their own state. */
  readonly value?: Id
  readonly onChange?: (id: Id) => void
}

export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
}: TabsProps<Id>): ReactNode {
  return (
    <Aria.Tabs
      className="tabs"
      selectedKey={value}
      onSelectionChange={(id) => onChange?.(id as Id)}
    >
      <Aria.TabList className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Aria.Tab key={tab.id} id={tab.id} className="tab" data-setting={tab.holds?.join(' ')}>
            {tab.label}
          </Aria.Tab>
        ))}
      </Aria.TabList>
      {tabs.map(({ id, content }) => (
        <Aria.TabPanel key={id} id={id} className="tab-panel stack">
          {content}
        </Aria.TabPanel>
      ))}
    </Aria.Tabs>
  )
}
