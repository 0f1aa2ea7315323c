import { type Command, InvalidArgumentError, Option } from 'commander'
import type { MaskPlacement } from '../../rules/labels'
import type { N4Settings, StrippingMethod, TransformKind } from '../../contract/preprocessing'
import { absolutePath, maskPlacementOption, wholeNumber } from '../arguments'
import { withServices } from '../with-services'

function millimetres(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a length in mm, such as 2.5.')
  return Number(text)
}

const outputHelp = 'a new .nii.gz, .nii or .nrrd file'

function addRegister(program: Command): void {
  const command = program
    .command('register')
    .description('align one image with another by mutual information, and put it on that grid')
    .argument('<fixed>', 'the image that stays where it is', absolutePath)
    .argument('<moving>', 'the image to move', absolutePath)
    .argument('<output>', outputHelp, absolutePath)
    .addOption(
      new Option('--transform <kind>', 'how it may move')
        .choices(['rigid', 'affine', 'bspline'])
        .default('rigid'),
    )
    .option('--mask <file>', 'a segmentation of the moving image, to follow it', absolutePath)
    .option('--mask-out <file>', 'where to write the moved segmentation', absolutePath)
    .addOption(maskPlacementOption())
  command.action(async (fixedPath: string, movingPath: string, outputPath: string) => {
    const options = command.opts<{
      transform: TransformKind
      mask?: string
      maskOut?: string
      maskPlacement?: MaskPlacement
    }>()
    const { transform, mask: path, maskOut, maskPlacement } = options
    if (!path !== !maskOut) command.error('error: give --mask and --mask-out together')
    const mask = path && maskOut ? { path, outputPath: maskOut } : undefined
    await withServices(command, async (invoke) => {
      await invoke('preprocessing.register', {
        fixedPath,
        movingPath,
        outputPath,
        transform,
        mask,
        maskPlacement,
      })
    })
  })
}

function addN4(program: Command): void {
  const command = program
    .command('n4')
    .description("remove a smooth variation of brightness, with ITK's N4")
    .argument('<image>', 'a magnitude image', absolutePath)
    .argument('<output>', outputHelp, absolutePath)
    .option('--mask <file>', 'where to fit the field (default: all but the air)', absolutePath)
    .addOption(maskPlacementOption())
    .option('--shrink-to-mm <mm>', 'fit to voxels about this far apart (default: 5)', millimetres)
    .option('--levels <n>', 'each halves the scale of the field (default: 3)', wholeNumber(1))
    .option('--iterations <n>', 'the most at each level (default: 50)', wholeNumber(1))
  command.action(async (imagePath: string, outputPath: string) => {
    const {
      mask: maskPath,
      maskPlacement,
      ...n4
    } = command.opts<Partial<N4Settings> & { mask?: string; maskPlacement?: MaskPlacement }>()
    await withServices(command, (invoke) =>
      invoke('preprocessing.n4', { imagePath, outputPath, maskPath, maskPlacement, n4 }),
    )
  })
}

function addStrip(program: Command): void {
  const command = program
    .command('strip')
    .description('find the brain in an image of a head, and write its mask')
    .argument('<image>', 'a T1, post-contrast T1, T2 or FLAIR image', absolutePath)
    .argument('<mask-output>', outputHelp, absolutePath)
    .option('--brain <file>', 'also write the image with all but the brain set to 0', absolutePath)
    .addOption(
      new Option('--method <name>', 'mindgrab is a neural network, and takes minutes')
        .choices(['atlas', 'mindgrab'])
        .default('atlas'),
    )
  command.action(async (imagePath: string, outputPath: string) => {
    const { brain: brainPath, method } = command.opts<{ brain?: string; method: StrippingMethod }>()
    await withServices(command, (invoke) =>
      invoke('preprocessing.strip', { imagePath, outputPath, brainPath, method }),
    )
  })
}

export function addPreprocessingCommands(program: Command): void {
  addRegister(program)
  addN4(program)
  addStrip(program)
}
