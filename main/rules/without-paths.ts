const part = String.raw`[^/\\:"\n]`
const root = String.raw`(?<![^\s("'])(?:/(?=\S)|[a-z]:[/\\]|\\\\)`
// Names may hold spaces. One that ends in a space is the prose between two paths.
const folders = String.raw`(?:${part}*[^/\\:"\s][/\\])*`
// The file's name ends with its extension, or before the colon that begins the cause, or as a word.
const name = String.raw`(?:${part}*?\.[a-z]\w*(?:\.\w+)*|${part}*(?=: )|[^\s:"]*[^\s:".,)])`
const absolutePath = new RegExp(`${root}${folders}${name}?`, 'gi')

/**
 * Removes file paths from a message that is stored or exported, because they often contain
 * patients' names.
 */
export function withoutPaths(text: string): string {
  return text.replace(absolutePath, '(a file)')
}
