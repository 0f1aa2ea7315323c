import { InputError } from '../../main/contract/errors'
import { messageOf, type Note } from '../../main/contract/messages'

/** A message as one text to match, with each remedy as `[setting]` or `[setting=value]`. */
export function withSettings(note: Note): string {
  const { cause, remedies, details = [] } = messageOf(note)
  const settings = remedies.map(({ setting, value }) => `[${setting}${value ? `=${value}` : ''}]`)
  return [[cause, ...settings].join(' '), ...details.map(withSettings)].join('\n- ')
}

/** The input error that some work ends in, as `withSettings` writes it. */
export async function refusal(work: Promise<unknown> | (() => unknown)): Promise<string> {
  try {
    await (typeof work === 'function' ? work() : work)
  } catch (error) {
    if (error instanceof InputError) return withSettings(error.note)
    throw error
  }
  throw new Error('Nothing was refused.')
}
