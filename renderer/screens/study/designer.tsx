import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { changeOutcome, outcomeNamed } from '../../../main/rules/change-outcome'
import { plainIssues } from '../../../main/contract/parse-input'
import { studySettings } from '../../../main/contract/study'
import { useNavigation } from '../../app/navigation'
import { Badge } from '../../components/data/badge'
import { ItemList } from '../../components/data/item-list'
import { reveal } from '../../components/remedies/reveal'
import { formHandler, type Handler, Remedies } from '../../components/remedies/scope'
import { Issues } from '../../components/schema-form/issues'
import { Readiness } from './readiness'
import type { SectionProps } from './section'
import { applies, type Section, sections } from './sections'
import { studySchema } from './settings'

export function Designer(props: SectionProps): ReactNode {
  const [shown, setShown] = useState(sections[0].name)
  const parsed = useMemo(() => studySettings.safeParse(props.study, plainIssues), [props.study])
  const issues = parsed.error?.issues ?? []
  const { Form } = sections.find(({ name }) => name === shown) ?? sections[0]
  const show = (setting: string): void =>
    setShown((sections.find(({ holds }) => holds(setting.split('.'))) ?? sections[0]).name)
  const handler: Handler = (remedy) => {
    const { study, onChange } = props
    const { setting, value } = remedy
    const handling = remedy.call === undefined && formHandler(studySchema, study, onChange)(remedy)
    if (!handling) return undefined
    const isOutcome = setting === 'outcome' && value !== undefined
    const set = isOutcome ? () => onChange(changeOutcome(study, outcomeNamed(value))) : handling.set
    return { ...handling, set, open: () => show(setting) }
  }
  const asked = useNavigation((state) => state.askedSetting)
  const [answered, setAnswered] = useState<string | null>(null)
  if (asked !== answered) {
    setAnswered(asked)
    if (asked) show(asked)
  }
  useEffect(() => {
    if (!asked) return
    useNavigation.setState({ askedSetting: null })
    void reveal(asked, [document.body])
  }, [asked])
  const isFaulty = ({ holds }: Section): boolean => issues.some(({ path }) => holds(path))
  // Also list a section with no effect if a remedy led to it, or if it has an invalid setting.
  const listed = sections.filter(
    (section) => applies(section, props) || section.name === shown || isFaulty(section),
  )
  const items = listed.map((section) => ({
    id: section.name,
    name: section.name,
    content: (
      <>
        <div className="row">
          <strong className="grow">{section.name}</strong>
          {isFaulty(section) && <Badge tone="warning">Invalid</Badge>}
        </div>
        <p className="field-help">{section.hint}</p>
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
      <Remedies by={handler}>
        <Readiness draft={props.study} parsed={parsed} listing={props.listing} />
      </Remedies>
    </div>
  )
}
