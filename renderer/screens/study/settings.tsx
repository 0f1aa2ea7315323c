import type { ReactNode } from 'react'
import { type Study, studySettings } from '../../../main/contract/study'
import { SchemaFields } from '../../components/schema-form'
import { type Schema, schemaOf } from '../../components/schema-form/schema'
import type { SectionProps } from './section'

const schema = schemaOf(studySettings)

export const settingSchemas = schema.properties as Record<keyof Study, Schema>

interface SettingsProps extends Omit<SectionProps, 'listing'> {
  /** The part of the study whose fields are shown; by default, its top level. */
  readonly part?: 'preprocessing' | 'features' | 'analysis'
  readonly only?: readonly string[]
}

export function Settings({ study, onChange, part, only }: SettingsProps): ReactNode {
  return part ? (
    <SchemaFields
      schema={settingSchemas[part]}
      path={[part]}
      only={only}
      value={study[part]}
      onChange={(value) => onChange({ ...study, [part]: value })}
    />
  ) : (
    <SchemaFields
      schema={schema}
      path={[]}
      only={only}
      value={study}
      onChange={(value) => onChange(value as Study)}
    />
  )
}
