import { type Command, Option } from 'commander'
import type { MaskPlacement } from '../../rules/labels'
import type * as FeatureServices from '../../services/features'
import { absolutePath, maskPlacementOption } from '../arguments'
import { withServicesOf } from '../with-services'

interface CaseOptions {
  readonly params?: string
  readonly label?: string
  readonly brain?: string
  readonly maskPlacement?: MaskPlacement
}

interface ExtractOptions extends CaseOptions {
  readonly format?: 'csv' | 'json'
  readonly out?: string
}

const featureServices = (): Promise<typeof FeatureServices> => import('../../services/features')

function withCaseOptions(command: Command): Command {
  return command
    .option(
      '--params <file>',
      'the features section of a study, or a PyRadiomics parameter file',
      absolutePath,
    )
    .option(
      '--label <label>',
      "a label's value or name, several as 1,2,4, or all (default: the only one)",
    )
    .option(
      '--brain <mask>',
      'a brain mask, for settings that z-score over the brain',
      absolutePath,
    )
    .addOption(maskPlacementOption())
}

export function addFeatureCommands(program: Command): void {
  withCaseOptions(program.command('extract'))
    .description('Compute features for an image and its mask, or for each row of a table')
    .argument(
      '<image>',
      'an image, or a table with columns Image, Mask and optionally Label',
      absolutePath,
    )
    .argument('[mask]', "the image's mask", absolutePath)
    .addOption(
      new Option('--format <format>', 'the output format (default: csv)').choices(['csv', 'json']),
    )
    .option('--out <file>', 'where to write (default: standard output)', absolutePath)
    .action(
      (path: string, maskPath: string | undefined, options: ExtractOptions, command: Command) => {
        const {
          params: paramsPath,
          brain: brainPath,
          out: outPath,
          label,
          maskPlacement,
          format,
        } = options
        if (brainPath && !maskPath) {
          command.error('gyrus: --brain is for one image. In a table, give a Brain_mask column.')
        }
        const shared = { paramsPath, outPath, label, maskPlacement, format }
        return withServicesOf(
          featureServices,
          command,
          async (invoke) => {
            const { text } = maskPath
              ? await invoke('features.extract', {
                  imagePath: path,
                  maskPath,
                  brainPath,
                  ...shared,
                })
              : await invoke('features.extractBatch', { batchPath: path, ...shared })
            process.stdout.write(text)
          },
          {
            jobs: ['features.readParams', 'features.extract', 'features.write'],
            workers: maskPath ? 1 : 2,
          },
        )
      },
    )

  withCaseOptions(program.command('maps'))
    .description('Compute each feature in a window around every voxel of a region, as NIfTI files')
    .argument('<image>', 'the image', absolutePath)
    .argument('<mask>', "the image's mask", absolutePath)
    .requiredOption('--out <dir>', 'the folder for the maps', absolutePath)
    .action(
      (
        imagePath: string,
        maskPath: string,
        options: CaseOptions & { out: string },
        command: Command,
      ) =>
        withServicesOf(featureServices, command, async (invoke) => {
          const { params: paramsPath, brain: brainPath, out: outPath, label } = options
          const { paths } = await invoke('features.maps', {
            imagePath,
            maskPath,
            paramsPath,
            brainPath,
            outPath,
            label,
            maskPlacement: options.maskPlacement,
          })
          process.stdout.write(paths.map((path) => `${path}\n`).join(''))
        }),
    )
}
