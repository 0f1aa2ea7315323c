import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { type Input, invoke, type Name, type Output } from '../../../api/invoke'

/** Like `useCall`, but never cached, since the user's files can change outside this window. */
export function useUncachedCall<N extends Name>(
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
