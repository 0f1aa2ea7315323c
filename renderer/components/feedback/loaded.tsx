import type { UseQueryResult } from '@tanstack/react-query'
import { Loader } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../controls/button'
import { ErrorNotice } from './notice'

export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className="centred muted" role="progressbar" aria-label={label}>
      <Loader size={18} className="spin" />
    </div>
  )
}

interface LoadedProps<Data> {
  readonly query: UseQueryResult<Data>
  readonly children: (data: Data) => ReactNode
}

/** Shows a query's data when it has loaded, or else its error. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.isPending) return <Loading />
  if (query.isSuccess) return children(query.data)
  const retry = (
    <Button small onPress={() => void query.refetch()}>
      Try again
    </Button>
  )
  return <ErrorNotice error={query.error} action={retry} />
}
