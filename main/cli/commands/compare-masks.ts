import { type Command, InvalidArgumentError, Option } from 'commander'
import type { CallInput, Invoke } from '../../contract/api'
import type { LabelNaming } from '../../rules/labels'
import type { MaskComparison } from '../../contract/mask-comparison'
import { absolutePath, commaList, maskPlacementOption } from '../arguments'
import { namingOf } from '../cohort-arguments'
import { aligned } from '../in-workspace'
import { withServices } from '../with-services'

interface CompareOptions {
  readonly workspace?: string
  readonly cohort?: string
  readonly readers?: string[]
  readonly labels?: LabelNaming
  readonly format?: 'csv' | 'json'
  readonly maskPlacement?: CallInput<'masks.compareFiles'>['maskPlacement']
  readonly out?: string
}

const isTable = (path: string): boolean => /\.(csv|tsv|txt|xlsx)$/i.test(path)

function twoReaders(text: string): string[] {
  if (commaList(text).length === 2) return commaList(text)
  throw new InvalidArgumentError('Give two readers, such as main,glioma.')
}

function summaryLines({ summary }: MaskComparison): string[] {
  return aligned([
    [
      'region',
      'exams',
      'mean Dice',
      'worst Dice',
      'median HD95 (mm)',
      'mean volume difference (ml)',
    ],
    ...summary.map((own) => [
      own.region,
      own.exams,
      own.meanDice.toFixed(3),
      own.worstDice.toFixed(3),
      own.medianHausdorff95Mm?.toFixed(1) ?? '-',
      own.meanVolumeDifferenceMl.toFixed(2),
    ]),
  ])
}

function comparisonOf(
  given: readonly string[],
  { workspace, cohort, readers, labels, format, out, maskPlacement }: CompareOptions,
): ((invoke: Invoke) => Promise<MaskComparison>) | null {
  const settings = { labels, format, outPath: out }
  if (workspace !== undefined) {
    if (given.length === 1) return null
    return async (invoke) => {
      await invoke('workspace.open', { path: workspace })
      const chosen = given.length > 0 ? [...given] : readers
      return invoke('masks.compareReaders', { ...settings, cohort, readers: chosen })
    }
  }
  const paths = given.map(absolutePath)
  const [first, second] = [paths.at(0), paths.at(1)]
  if (first !== undefined && isTable(first)) {
    return (invoke) =>
      invoke('masks.compareManifest', {
        ...settings,
        maskPlacement,
        path: first,
        folderPath: second,
        readers,
      })
  }
  if (first === undefined || second === undefined) return null
  return (invoke) =>
    invoke('masks.compareFiles', {
      ...settings,
      maskPlacement,
      firstPath: first,
      secondPath: second,
    })
}

export function addCompareMasks(program: Command): void {
  const command: Command = program
    .command('compare-masks')
    .description('Give the Dice, 95% Hausdorff distance and volume difference between two readers')
    .argument('[first]', 'a mask or a manifest; with --workspace, a reader')
    .argument(
      '[second]',
      'a mask; after a manifest, a folder that "gyrus segment" wrote; or a reader',
    )
    .option('--workspace <dir>', "compare two readers of this workspace's cohort", absolutePath)
    .option('--cohort <name>', "the cohort (default: the workspace's only one)")
    .option(
      '--readers <first,second>',
      'main is the one with no name (default: the only two)',
      twoReaders,
    )
    .option('--labels <names>', 'brats, brats-2023, or names such as 1=necrosis,2=oedema', namingOf)
    .addOption(
      new Option('--format <format>', 'the output format (default: csv)').choices(['csv', 'json']),
    )
    .addOption(maskPlacementOption())
    .option('--out <file>', 'where to write (default: standard output)', absolutePath)
  command.action(async () => {
    const compare = comparisonOf(command.args, command.opts<CompareOptions>())
    if (!compare)
      command.error('gyrus: give two masks, a manifest, or --workspace and two readers.')
    await withServices(command, async (invoke) => {
      const comparison = await compare(invoke)
      process.stdout.write(comparison.text)
      if (comparison.summary.some(({ exams }) => exams > 1))
        console.error(summaryLines(comparison).join('\n'))
    })
  })
}
