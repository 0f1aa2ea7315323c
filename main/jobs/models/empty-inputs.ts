import { InputError } from '../../contract/errors'
import { joinMessages, type Note, someOf } from '../../contract/messages'
import type { InputSummary } from '../../engine/model/distribution'

/**
 * An all-empty input is refused if, at the training data's missing rate, its probability is below
 * this.
 */
const minProbability = 0.01

/**
 * Refuses an input that is empty for all of several patients. Imputing it for everyone would apply
 * a different model from the one that was validated.
 */
export function refuseEmptyInputs(
  source: string,
  training: readonly InputSummary[],
  patients: readonly string[],
  isEmpty: (name: string) => boolean,
  advice: Note,
): void {
  const count = new Set(patients).size
  if (count < 2) return
  const empty = training
    .filter(({ name, missing }) => missing ** count < minProbability && isEmpty(name))
    .map(({ name }) => name)
  if (empty.length === 0) return
  throw new InputError(
    joinMessages([
      `${source}: none of the ${count} patients has a value for ${empty.length} of the model's ${training.length} inputs: ${someOf(empty)}.`,
      advice,
    ]),
  )
}

export const fillColumns = 'Fill in those columns, or train a model without them.'
