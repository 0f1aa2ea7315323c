import { InputError } from '../../contract/errors'
import { joinMessages, type Note, someOf } from '../../contract/messages'
import type { InputSummary } from '../../engine/model/distribution'

/** Gaps that training's own share of them would give less often than this are no accident. */
const leastChance = 0.01

/**
 * An input that none of several patients has is as good as absent: filling it in for all would
 * apply another model than the one that was validated.
 */
export function refuseEmptyInputs(
  source: string,
  training: readonly InputSummary[],
  patients: readonly string[],
  isEmpty: (name: string) => boolean,
  cure: Note,
): void {
  const count = new Set(patients).size
  if (count < 2) return
  const empty = training
    .filter(({ name, missing }) => missing ** count < leastChance && isEmpty(name))
    .map(({ name }) => name)
  if (empty.length === 0) return
  throw new InputError(
    joinMessages([
      `${source}: none of the ${count} patients has a value for ${empty.length} of the model's ${training.length} inputs: ${someOf(empty)}.`,
      cure,
    ]),
  )
}

export const fillColumns = 'Fill in those columns, or train a model without them.'
