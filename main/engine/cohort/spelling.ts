/** A pattern for any of the words in a list that is parted by spaces. */
export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

/** Takes the accents off Latin letters, and leaves other scripts whole. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize('NFC')
}
