import { statSync } from 'node:fs'
import type { Command } from 'commander'
import type { CallInput } from '../contract/api'
import type { SegmenterChoice, Segmenting } from '../contract/segmenting'
import { absolutePath } from './arguments'
import { aligned } from './in-workspace'
import { addMapping } from './study-options'

export interface SegmentOptions {
  readonly with?: string
  readonly map?: CallInput<'segmenting.cohort'>['sequenceNames']
  readonly missing?: boolean
}

/** Tells a segmenter's file path from its id. An id never has a slash or the file extension. */
export function segmenterNamed(text: string | undefined): SegmenterChoice {
  if (text === undefined) return {}
  const isFile = statSync(text, { throwIfNoEntry: false })?.isFile()
  const isPath = isFile === true || /[\\/]|\.gyrus-segmenter$/.test(text)
  return isPath ? { segmenterPath: absolutePath(text) } : { segmenter: text }
}

export function addSegmentOptions(command: Command): Command {
  return command
    .option(
      '--with <file>',
      "a segmenter's file, or its id in the workspace (default: the shipped glioma)",
    )
    .option('--map <segmenter=cohort>', "what the scans call a segmenter's sequence", addMapping)
    .option('--missing', 'in a workspace, only the exams that have no mask')
}

export function segmentSettingsOf(options: SegmentOptions): CallInput<'segmenting.cohort'> {
  return { ...segmenterNamed(options.with), sequenceNames: options.map, missing: options.missing }
}

export function segmentedLines({ exams }: Segmenting): string[] {
  if (exams.length === 0) return []
  return aligned([
    ['patient', 'tumour_ml', 'lesions', 'predicted_dice', exams[0].path ? 'file' : ''],
    ...exams.map(({ subject, tumourMl, lesionCount, predictedDice, path }) => [
      subject,
      tumourMl.toFixed(1),
      lesionCount,
      predictedDice.toFixed(3),
      path ?? '',
    ]),
  ])
}
