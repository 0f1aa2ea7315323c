import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { type Input, invoke, type Name, type Output } from '../../../api/invoke'

/** As `useCall`, but never remembered, since the user's files change outside this window. */
export function useReading<N extends Name>(
  name: N,
  input: Input<N> | null,
): UseQueryResult<Output<N>> {
  return useQuery({
    queryKey: ['reading', name, input],
    queryFn: () => invoke(name, input as Input<N>),
    enabled: input !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
}
