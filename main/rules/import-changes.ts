import { changeNames, type ImportChanges } from '../contract/import'

/** The changes as a list for a sentence. Empty where there are none. */
export function listChanges(changes: ImportChanges): string {
  return (Object.keys(changeNames) as (keyof ImportChanges)[])
    .filter((kind) => changes[kind] > 0)
    .map(
      (kind) =>
        `${changes[kind]} ${changeNames[kind].replace('(s)', changes[kind] > 1 ? 's' : '')}`,
    )
    .join(', ')
}
