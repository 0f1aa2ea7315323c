import { type ReactNode, useMemo, useState } from 'react'
import { studySettings } from '../../../main/contract/study'
import { Badge } from '../../components/badge'
import { ItemList } from '../../components/item-list'
import { Issues, plainIssues } from '../../components/schema-form/issues'
import { Readiness } from './readiness'
import type { SectionProps } from './section'
import { sections } from './sections'

export function Designer(props: SectionProps): ReactNode {
  const [shown, setShown] = useState(sections[0].name)
  const parsed = useMemo(() => studySettings.safeParse(props.study, plainIssues), [props.study])
  const issues = parsed.error?.issues ?? []
  const { Form } = sections.find(({ name }) => name === shown) ?? sections[0]
  const items = sections.map(({ name, hint, holds }) => ({
    id: name,
    name,
    content: (
      <>
        <div className="row">
          <strong className="grow">{name}</strong>
          {issues.some(({ path }) => holds(path)) && <Badge tone="warning">Mend</Badge>}
        </div>
        <p className="field-help">{hint}</p>
      </>
    ),
  }))
  return (
    <div className="split">
      <ItemList
        label="Parts of the study"
        width={200}
        items={items}
        value={shown}
        onChange={setShown}
      />
      <div key={shown} className="main-pane stack study-form">
        <Issues value={issues}>
          <Form {...props} />
        </Issues>
      </div>
      <Readiness parsed={parsed} listing={props.listing} onShow={setShown} />
    </div>
  )
}
