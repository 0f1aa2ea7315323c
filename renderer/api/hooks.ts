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

// Nothing changes but through this window, so an answer holds until an action has run.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity },
    mutations: { networkMode: 'always' },
  },
})

/** Asks again for whatever `useCall` is showing. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['call'] })
}

/** Changes a call's kept answers, whatever their input, where asking again would be slow. */
export function amend<N extends Name>(name: N, change: (answer: Output<N>) => Output<N>): void {
  const filters = { queryKey: ['call', name] }
  // An answer that is on its way may be from before the change.
  if (queryClient.isFetching(filters) > 0) void queryClient.invalidateQueries(filters)
  else
    queryClient.setQueriesData<Output<N>>(
      { ...filters, stale: false },
      (answer) => answer && change(answer),
    )
}

interface CallOptions {
  /** Shows the last answer while the one for a new input is on its way. */
  readonly keepPrevious?: boolean
  /** For a costly answer that its input alone decides: actions do not refresh it. */
  readonly fixed?: boolean
  /** Asks nothing for now, but shows an answer that is already known. */
  readonly waiting?: boolean
}

/** Reads through a call. A null input means "not yet". */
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
  /** Ignores `mutate` while the work is under way. A double click comes before a button is drawn as busy. */
  readonly oneAtATime?: boolean
}

/** Runs any steps that change something (a dialog, then calls), and refreshes every reading. */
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

/** Answers the menus for as long as the component is on screen. */
export function useCommands(handlers: Partial<Record<Command, () => void>>): void {
  const run = useEffectEvent((command: Command) => handlers[command]?.())
  useEffect(() => bridge.subscribe((event) => event.type === 'command' && run(event.command)), [])
}
