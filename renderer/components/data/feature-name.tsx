import type { ReactNode } from 'react'

/** A feature's readable name, with its id as the tooltip. */
export function FeatureName({ id, name }: { id: string; name: string }): ReactNode {
  return <span title={name === id ? id : `${name}\n${id}`}>{name}</span>
}
