import { countUpTo, type Numbers, order } from '../statistics/descriptive'

export interface Survival {
  readonly days: Numbers
  /** 1 for an event, 0 for censoring. */
  readonly events: Numbers
}

/** The cases whose follow-up ends on one day. */
export interface Exit {
  readonly day: number
  readonly events: readonly number[]
  readonly censored: readonly number[]
}

/** In order of time. Walking it backwards builds each risk set from the last. */
export function exitsOf({ days, events }: Survival): Exit[] {
  const exits: { day: number; events: number[]; censored: number[] }[] = []
  for (const i of order(days)) {
    if (exits.at(-1)?.day !== days[i]) exits.push({ day: days[i], events: [], censored: [] })
    exits[exits.length - 1][events[i] ? 'events' : 'censored'].push(i)
  }
  return exits
}

export function takeSurvival({ days, events }: Survival, cases: Numbers): Survival {
  return {
    days: Float64Array.from(cases, (i) => days[i]),
    events: Uint8Array.from(cases, (i) => events[i]),
  }
}

/** The value on a day of a right-continuous step function, which is `start` before its first step. */
export function stepAt(days: Numbers, values: Numbers, day: number, start: number): number {
  const steps = countUpTo(days, day)
  return steps === 0 ? start : values[steps - 1]
}
