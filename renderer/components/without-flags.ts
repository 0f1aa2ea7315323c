/** Remedies that the window offers too, and that would make no sense without their means. */
const remedies: readonly [RegExp, string][] = [
  [/ with --unit/, ' under Unit'],
  [/ with --date-order dmy or mdy/, ' under Date order'],
  [/the same --key and --ids/, 'the same key and ids'],
  [/Run "gyrus workspace check --repair"/, 'Check and repair it in Workspace care'],
  [/ with --map \S+=NAME/, ' under Sequence names'],
  [/ with --(positive|negative) and --(positive|negative)/, ' under Positive and Negative'],
  [/Check --target/, 'Check Target'],
  [/, and --labels/, ', and Label names'],
  [/a new --cohort/, 'a new cohort'],
  [/give --censored-time "[^"]*"/, 'choose it for the censored times'],
  [/list their status in --ignored-values/, 'have their status ignored'],
]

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
  const reworded = remedies.reduce((text, [flag, words]) => text.replace(flag, words), message)
  return commandLineTalk.reduce((text, talk) => text.replace(talk, ''), reworded).trim()
}
