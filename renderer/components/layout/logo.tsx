import type { ReactNode } from 'react'

/** A fold of cortex, curled into a G. */
export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg className="logo" width={size} height={size} viewBox="0 0 32 32" aria-hidden>
      <g fill="none" stroke="var(--accent)" strokeWidth={2.4} strokeLinecap="round">
        <path d="M25.2 7.6A12.5 12.5 0 1 0 28.4 17.6Q28.5 16 26.8 16H16.5" />
        <path d="M21 11A7 7 0 1 0 20.8 21.2" opacity={0.6} />
      </g>
    </svg>
  )
}
