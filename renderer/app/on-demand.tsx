import { type ComponentType, type ReactNode, useEffect, useState } from 'react'
import { Loading } from '../components/feedback/loaded'

export type OnDemand<Props = object> = ComponentType<Props> & { preload: () => Promise<unknown> }

/** Like React's `lazy`, but without its minimum spinner time of 300 ms. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  meanwhile: ReactNode = <Loading />,
): OnDemand<Props> {
  let loaded: ComponentType<Props> | undefined
  const preload = async (): Promise<ComponentType<Props>> => (loaded ??= await load())
  function Loader(props: Props): ReactNode {
    const [Loaded, setLoaded] = useState(() => loaded)
    useEffect(() => {
      preload().then(
        (component) => setLoaded(() => component),
        // Throw inside a state updater, so that the error reaches the crash boundary.
        (error: unknown) =>
          setLoaded(() => {
            throw error
          }),
      )
    }, [])
    return Loaded ? <Loaded {...props} /> : meanwhile
  }
  return Object.assign(Loader, { preload })
}
