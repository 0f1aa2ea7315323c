/** In order: a bracket, an aside, an alternative, the means of a remedy, and any sentence that is left. */
const commandLineTalk = [
  / \((?:[^()]* )?--[a-z](?:[^()]|\([^()]*\))*\)/g,
  /; see --[a-z][^:.]*/g,
  /, or [a-z ]* --[a-z][^.\n]*/g,
  /,? with --[a-z][^.\n]*/g,
  /(?<=[.?] )[^.\n]*(?: --|(?:"|: )gyrus )[a-z][^.\n]*\.?/g,
]

/** A service's message without its advice for the command line. The window has controls instead. */
export function withoutFlags(message: string): string {
  return commandLineTalk.reduce((text, talk) => text.replace(talk, ''), message).trim()
}
