import { Save, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { type SequenceRule, sequenceRules } from '../../../../main/contract/folder'
import { plainIssues } from '../../../../main/contract/parse-input'
import { useAction, useCall } from '../../../api/hooks'
import { Button, IconButton } from '../../../components/controls/button'
import { Disclosure } from '../../../components/layout/disclosure'
import { SchemaField } from '../../../components/schema-form'
import { Issues } from '../../../components/schema-form/issues'
import { schemaOf, summaryOf } from '../../../components/schema-form/schema'

const schema = schemaOf(sequenceRules)

interface RulesProps {
  readonly rules: SequenceRule[]
  readonly onChange: (rules: SequenceRule[]) => void
  /** The saved rules have changed. */
  readonly onSaved: () => void
}

export function Rules({ rules, onChange, onSaved }: RulesProps): ReactNode {
  const saved = useCall('imaging.sequenceRules', {}).data?.saved ?? []
  const save = useAction('imaging.saveSequenceRules')
  const { error } = sequenceRules.safeParse(rules, plainIssues)
  return (
    <Disclosure
      title="Rules"
      summary={`${rules.length} for this import, ${saved.length} saved`}
      isInvalid={!!error}
    >
      <p className="muted">
        A rule says what an image is from its description. Yours are tried in order, before those
        that Gyrus comes with.
      </p>
      <Issues value={error?.issues ?? []}>
        <SchemaField
          label="Rules for this import"
          schema={schema}
          path={[]}
          value={rules}
          onChange={(all) => onChange(all as SequenceRule[])}
        />
      </Issues>
      <div className="row">
        <Button
          icon={Save}
          isDisabled={rules.length === 0 || !!error}
          onPress={() =>
            save.mutate({ rules: [...rules, ...saved] }, { onSuccess: () => onChange([]) })
          }
        >
          Save for later imports
        </Button>
      </div>
      {saved.length > 0 && <h3>Saved in this workspace</h3>}
      {saved.map((rule, at) => (
        <div key={at} className="row">
          <span className="grow truncate">{summaryOf(schema.items ?? {}, rule)}</span>
          <IconButton
            small
            icon={Trash2}
            label={`Remove saved rule ${at + 1}`}
            onPress={() => save.mutate({ rules: saved.toSpliced(at, 1) }, { onSuccess: onSaved })}
          />
        </div>
      ))}
    </Disclosure>
  )
}
