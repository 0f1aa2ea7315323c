import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  type EndpointPreview,
  mainEndpoint,
  type TableImport,
  type TablePreview,
} from '../../../../main/contract/table-import'
import { type EventCode, survivalColumns, timeUnit } from '../../../../main/contract/tables'
import { Button, IconButton } from '../../../components/controls/button'
import {
  CellSelect,
  OptionalSelect,
  optionsOf,
  CommitOnBlurField,
} from '../../../components/controls/choices'
import { Facts } from '../../../components/data/facts'
import { Checkbox } from '../../../components/controls/fields'
import { Notes } from '../../../components/feedback/notes'
import { formHandler, Remedies } from '../../../components/remedies/scope'
import { schemaOf } from '../../../components/schema-form/schema'
import { Segmented } from '../../../components/controls/segmented'

type Endpoint = NonNullable<TableImport['endpoints']>[number]

const schema = schemaOf(survivalColumns)
const meanings = [
  { id: 'event', label: 'the event happened' },
  { id: 'censored', label: 'censored' },
  { id: 'ignored', label: 'no record' },
] as const
const dateOrders = [
  { id: 'dmy', label: 'Day, month, year' },
  { id: 'mdy', label: 'Month, day, year' },
  { id: 'ymd', label: 'Year, month, day' },
] as const
const sources = [
  { id: 'time', label: 'From a time' },
  { id: 'dates', label: 'From two dates' },
] as const

function Coding({
  coding,
  onChange,
}: {
  coding: readonly EventCode[]
  onChange: (part: Partial<Endpoint>) => void
}): ReactNode {
  function set(changed: string, to: EventCode['meaning']): void {
    const valuesMeaning = (wanted: string): string[] =>
      coding
        .filter(({ value, meaning }) => (value === changed ? to : meaning) === wanted)
        .map(({ value }) => value)
    onChange({
      eventValues: valuesMeaning('event'),
      censoredValues: valuesMeaning('censored'),
      ignoredValues: valuesMeaning('ignored'),
    })
  }
  return coding.slice(0, 30).map(({ value, meaning, count }) => (
    <div key={value} className="field" data-setting="eventValues censoredValues ignoredValues">
      <span className="field-label">
        “{value}” ({count}) means
      </span>
      <CellSelect<EventCode['meaning']>
        label={`What ${value} means`}
        options={
          meaning === 'unknown' ? [{ id: meaning, label: 'Choose…' }, ...meanings] : meanings
        }
        value={meaning}
        onChange={(to) => set(value, to)}
      />
    </div>
  ))
}

interface EndpointProps {
  readonly endpoint: Endpoint
  readonly read: EndpointPreview | undefined
  readonly columns: readonly string[]
  readonly onChange: (endpoint: Endpoint) => void
  readonly onRemove: () => void
}

function EndpointCard({ endpoint, read, columns, onChange, onRemove }: EndpointProps): ReactNode {
  const [source, setSource] = useState<'time' | 'dates'>(
    (endpoint.start ?? endpoint.end) ? 'dates' : 'time',
  )
  const change = (part: Partial<Endpoint>): void => onChange({ ...endpoint, ...part })
  const column = (
    key: 'time' | 'censoredTime' | 'start' | 'end' | 'event',
    label: string,
    along?: Partial<Endpoint>,
  ): ReactNode => (
    <OptionalSelect
      key={key}
      setting={key}
      label={label}
      none="None"
      options={optionsOf(columns)}
      // If no column was chosen, show the recognised column.
      value={endpoint[key] ?? read?.columns[key]}
      onChange={(name) => change({ ...along, [key]: name })}
    />
  )
  return (
    <section className="panel stack" aria-label={`Endpoint ${endpoint.name}`}>
      <div className="row">
        <CommitOnBlurField
          hideLabel
          label="Endpoint's name"
          value={endpoint.name}
          onChange={(name = mainEndpoint) => change({ name })}
        />
        <Segmented label="Survival is read" options={sources} value={source} onChange={setSource} />
        <span className="grow" />
        {read && (
          <Facts
            facts={{ Events: read.events, Censored: read.censored, 'No record': read.dropped }}
          />
        )}
        <IconButton icon={Trash2} label={`Remove ${endpoint.name}`} onPress={onRemove} />
      </div>
      <Remedies by={formHandler(schema, endpoint, onChange)}>
        <Notes tone="warning" notes={read?.questions ?? []} />
      </Remedies>
      <div className="form-grid">
        {source === 'time' ? (
          <>
            {column('time', 'Time', { start: undefined, end: undefined, unit: undefined })}
            <OptionalSelect
              label="Unit"
              setting="unit"
              none="Choose…"
              options={optionsOf(timeUnit.options)}
              value={endpoint.unit ?? read?.unit ?? undefined}
              onChange={(unit) => change({ unit })}
            />
          </>
        ) : (
          <>
            {column('start', 'Start date', { time: undefined, unit: undefined })}
            {column('end', 'Date of the event or last follow-up', {
              time: undefined,
              unit: undefined,
            })}
            <OptionalSelect
              label="Order of dates"
              setting="dateOrder"
              none="As found"
              options={dateOrders}
              value={endpoint.dateOrder}
              onChange={(dateOrder) => change({ dateOrder })}
            />
          </>
        )}
        {column('censoredTime', 'Where that is empty, censored at')}
        {column('event', 'Event', {
          eventValues: undefined,
          censoredValues: undefined,
          ignoredValues: undefined,
          allEvents: undefined,
        })}
        {read && <Coding coding={read.coding} onChange={change} />}
        {!endpoint.event && (
          <Checkbox
            setting="allEvents"
            isSelected={endpoint.allEvents ?? false}
            onChange={(allEvents) => change({ allEvents })}
          >
            Every time ends in the event
          </Checkbox>
        )}
      </div>
    </section>
  )
}

interface EndpointsProps {
  readonly preview: TablePreview
  /** Undefined until the user changes the recognised endpoints. */
  readonly chosen: Endpoint[] | undefined
  readonly onChange: (endpoints: Endpoint[]) => void
}

export function Endpoints({ preview, chosen, onChange }: EndpointsProps): ReactNode {
  const endpoints = chosen ?? preview.endpoints.map(({ name, columns }) => ({ ...columns, name }))
  const columns = preview.columns.map(({ name }) => name)
  const add = (): void =>
    onChange([
      ...endpoints,
      { name: endpoints.length > 0 ? `endpoint ${endpoints.length + 1}` : mainEndpoint },
    ])
  return (
    <>
      {endpoints.length === 0 && (
        <p className="muted">
          No survival is read from this table. If it holds any, add an endpoint and choose its
          columns.
        </p>
      )}
      {endpoints.map((endpoint, at) => {
        const read = preview.endpoints.at(at)
        const namesColumns = endpoint.time ?? endpoint.start ?? endpoint.end ?? endpoint.event
        return (
          <EndpointCard
            key={`${at} of ${endpoints.length}`}
            endpoint={namesColumns ? endpoint : { ...read?.columns, ...endpoint }}
            read={read}
            columns={columns}
            onChange={(changed) => onChange(endpoints.with(at, changed))}
            onRemove={() => onChange(endpoints.toSpliced(at, 1))}
          />
        )
      })}
      <div className="row">
        <Button icon={Plus} onPress={add}>
          Add an endpoint
        </Button>
      </div>
    </>
  )
}
