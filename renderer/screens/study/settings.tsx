import type { ReactNode } from 'react'
import { type Study, studySettings } from '../../../main/contract/study'
import { unsuitedToOutcome } from '../../../main/rules/suited-to-outcome'
import { SchemaFields } from '../../components/schema-form'
import { Withheld } from '../../components/schema-form/issues'
import { type Schema, schemaOf } from '../../components/schema-form/schema'
import type { SectionProps } from './section'

export const studySchema = schemaOf(studySettings)

export const settingSchemas = studySchema.properties as Record<keyof Study, Schema>

interface SettingsProps extends Omit<SectionProps, 'listing'> {
  /** The part of the study whose fields are shown; by default, its top level. */
  readonly part?: 'preprocessing' | 'features' | 'analysis'
  readonly only?: readonly string[]
}

export function Settings({ study, onChange, part, only }: SettingsProps): ReactNode {
  return part ? (
    <Withheld value={part === 'analysis' ? unsuitedToOutcome(study) : new Set()}>
      <SchemaFields
        schema={settingSchemas[part]}
        path={[part]}
        only={only}
        value={study[part]}
        onChange={(value) => onChange({ ...study, [part]: value })}
      />
    </Withheld>
  ) : (
    <SchemaFields
      schema={studySchema}
      path={[]}
      only={only}
      value={study}
      onChange={(value) => onChange(value as Study)}
    />
  )
}
