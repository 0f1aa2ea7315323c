import {
  keepPreviousData,
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query'
import { useEffect, useEffectEvent, useRef } from 'react'
import type { Command } from '../../main/contract/commands'
import { dismissErrors, showError } from '../components/feedback/toasts'
import { bridge, type Input, invoke, type Name, type Output } from './invoke'

// Only this window changes the workspace, so a cached answer stays valid until an action runs.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity },
    mutations: { networkMode: 'always' },
  },
})

/** Refetches everything that `useCall` is showing. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['call'] })
}

/** Updates a call's cached answers in place, for all inputs, when refetching would be slow. */
export function updateCachedAnswers<N extends Name>(
  name: N,
  change: (answer: Output<N>) => Output<N>,
): void {
  const filters = { queryKey: ['call', name] }
  // A fetch in progress may return data from before the change, so refetch.
  if (queryClient.isFetching(filters) > 0) void queryClient.invalidateQueries(filters)
  else
    queryClient.setQueriesData<Output<N>>(
      { ...filters, stale: false },
      (answer) => answer && change(answer),
    )
}

interface CallOptions {
  /** Keeps showing the last answer while the answer for a new input loads. */
  readonly keepPrevious?: boolean
  /** For a slow answer that depends only on its input. Actions do not refresh it. */
  readonly fixed?: boolean
  /** Does not fetch yet, but shows a cached answer. */
  readonly waiting?: boolean
}

/** Fetches and caches a call's answer. With a null input, nothing is fetched yet. */
export function useCall<N extends Name>(
  name: N,
  input: Input<N> | null,
  { keepPrevious = false, fixed = false, waiting = false }: CallOptions = {},
): UseQueryResult<Output<N>> {
  return useQuery({
    queryKey: [fixed ? 'fixed' : 'call', name, input],
    queryFn: () => invoke(name, input as Input<N>),
    enabled: input !== null && !waiting,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  })
}

interface ActionOptions {
  /** The caller shows `error` itself, so no toast does. */
  readonly inlineError?: boolean
  /**
   * Ignores `mutate` while the work is running. A double click arrives before the button is
   * disabled.
   */
  readonly oneAtATime?: boolean
}

/** Runs steps that change something, such as a dialog and then calls, and refreshes all queries. */
export function useWork<Argument = void, Result = void>(
  work: (argument: Argument) => Promise<Result>,
  { inlineError = false, oneAtATime = false }: ActionOptions = {},
): UseMutationResult<Result, Error, Argument> {
  const isBusy = useRef(false)
  const mutation = useMutation({
    mutationFn: work,
    onMutate: dismissErrors,
    onError: inlineError ? undefined : showError,
    onSettled: () => {
      isBusy.current = false
      void refresh()
    },
  })
  const mutateOnce: typeof mutation.mutate = (...given) => {
    if (!isBusy.current) mutation.mutate(...given)
    isBusy.current = true
  }
  return oneAtATime ? { ...mutation, mutate: mutateOnce } : mutation
}

/** `useWork` for a single call. */
export function useAction<N extends Name>(
  name: N,
  options?: ActionOptions,
): UseMutationResult<Output<N>, Error, Input<N>> {
  return useWork((input: Input<N>) => invoke(name, input), options)
}

/** Handles menu commands while the component is on screen. */
export function useCommands(handlers: Partial<Record<Command, () => void>>): void {
  const run = useEffectEvent((command: Command) => handlers[command]?.())
  useEffect(() => bridge.subscribe((event) => event.type === 'command' && run(event.command)), [])
}
