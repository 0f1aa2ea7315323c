import { mainEndpointColumns } from '../contract/model'
import { mainEndpoint } from '../contract/table-import'

/** The names of the two columns that hold an endpoint in a table. */
export function endpointColumnNames(endpoint: string): [time: string, event: string] {
  return endpoint === mainEndpoint
    ? [mainEndpointColumns.time, mainEndpointColumns.event]
    : [`${endpoint}_days`, `${endpoint}_event`]
}
