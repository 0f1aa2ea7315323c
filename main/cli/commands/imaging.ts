import { type Command, Option } from 'commander'
import type { DicomFormat } from '../../contract/api/imaging'
import type { LabelNaming, MaskPlacement } from '../../rules/labels'
import { absolutePath, maskPlacementOption, wholeNumber } from '../arguments'
import { namingOf } from '../cohort-arguments'
import { addScanOptions, type FolderFlags, scanFolder } from '../folder-options'
import { aligned, printLines } from '../in-workspace'
import { withServices } from '../with-services'

interface ConvertFlags {
  readonly format?: DicomFormat
  readonly deface?: boolean
  readonly image?: number
  readonly volume?: number
  readonly reference?: string
  readonly labels?: LabelNaming
  readonly maskPlacement?: MaskPlacement
}

export function addImagingCommands(program: Command): void {
  program
    .command('convert')
    .description('write an image or a segmentation as NIfTI or NRRD, or a segmentation as DICOM')
    .argument('<input>', 'a file, or a folder with one DICOM series', absolutePath)
    .argument('<output>', 'a name ending in .nii.gz, .nii, .nrrd, .seg.nrrd or .dcm', absolutePath)
    .addOption(
      new Option(
        '--format <format>',
        'what a .dcm file is written as (default: dicom-seg)',
      ).choices(['dicom-seg', 'rtstruct']),
    )
    .option('--image <n>', 'which image, where the DICOM holds several', wholeNumber(1))
    .option('--volume <n>', 'write only this volume of a 4D image, counted from 1', wholeNumber(1))
    .option(
      '--reference <image>',
      "write a segmentation on this image's grid; DICOM output and RTSTRUCT input need it",
      absolutePath,
    )
    .option(
      '--labels <names>',
      'name the labels: brats, brats-2023, or 1=necrosis,2=oedema',
      namingOf,
    )
    .option('--deface', 'remove the face from a scan of a head')
    .addOption(maskPlacementOption())
    .action((inputPath: string, outputPath: string, flags: ConvertFlags, command: Command) =>
      withServices(command, async (invoke) => {
        const request = {
          inputPath,
          outputPath,
          format: flags.format,
          deface: flags.deface,
          image: flags.image,
          volume: flags.volume,
          referencePath: flags.reference,
          labels: flags.labels,
          maskPlacement: flags.maskPlacement,
        }
        const { grid, frames, labels } = await invoke('imaging.convert', request)
        const spacing = grid.spacingMm.map((mm) => Number(mm.toPrecision(4))).join(' x ')
        printLines([
          `${grid.size.join(' x ')} voxels of ${spacing} mm${frames > 1 ? `, ${frames} time points` : ''}`,
          ...aligned(
            labels?.map(({ value, name, voxelCount }) => [value, name, `${voxelCount} voxels`]) ??
              [],
          ),
        ])
      }),
    )

  addScanOptions(
    program
      .command('scan')
      .description('show the patients, exams and sequences in a folder, and store nothing')
      .argument('<folder>', 'a DICOM tree, or a BraTS-style or BIDS folder', absolutePath),
  ).action((path: string, flags: FolderFlags, command: Command) =>
    withServices(command, async (invoke) => {
      printLines(await scanFolder(invoke, path, flags))
    }),
  )
}
