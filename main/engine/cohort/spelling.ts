/** A pattern that matches any word of a space-separated list. */
export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

/** Takes the accents off Latin letters, and leaves other scripts whole. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize('NFC')
}
