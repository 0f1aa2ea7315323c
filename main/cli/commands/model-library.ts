import type { Command } from 'commander'
import type { Invoke } from '../../contract/api'
import { includeTrainingRows, type ModelChoice } from '../../contract/api/models'
import type { ModelDetails, ModelSummary } from '../../contract/model'
import { modelNotices } from '../../rules/models'
import { absolutePath, wholeNumber } from '../arguments'
import { aligned, inWorkspace, printLines, workspaceCommand } from '../in-workspace'
import { withServices } from '../with-services'

export const modelHelp = "A model file or, with --workspace, a model's number."

export function chosenModel(text: string, workspace: string | undefined): ModelChoice {
  return workspace && /^\d+$/.test(text)
    ? { modelId: Number(text) }
    : { modelPath: absolutePath(text) }
}

function scoreOf({ performance: { headline } }: ModelSummary): string {
  const [value, low, high] = [headline.value, headline.low, headline.high].map((n) => n.toFixed(3))
  return `${headline.metric} ${value} (${low} to ${high})`
}

function detailLines(model: ModelDetails): string[] {
  const { classes, members, inputs, sequences, sites } = model
  const facts = [
    ['name', model.name],
    ['question', model.question],
    ['predicts', classes.join(', ') || 'survival'],
    ['models', members.map((own) => `${own.model} on ${own.arm}`).join('; ') || 'withheld'],
    ['trained on', `${model.patients} patients, by Gyrus ${model.gyrusVersion}`],
    ['validation', `${scoreOf(model)}. ${model.performance.description}`],
    [
      'scans',
      sequences.join(', ') || (model.readsImages ? 'any, with its mask' : 'none: it reads tables'),
    ],
    [
      'part versions',
      Object.entries(model.versions)
        .map(([part, version]) => `${part} ${version}`)
        .join(', '),
    ],
    ['sites', sites.join(', ')],
    ['training rows', model.holdsTrainingRows ? 'held in the file' : 'none'],
    ['notice', modelNotices(model).join(' ')],
    ['sha256', model.fingerprint],
  ]
  const rows = inputs.map(({ name, moments, levels }) => [
    name,
    levels?.map((level) => level.name).join(', ') ??
      (moments ? `${moments.mean} ± ${moments.sd}` : ''),
  ])
  return [
    ...aligned(facts.filter(([, text]) => text)),
    '',
    ...aligned([['input', 'in training'], ...rows]),
  ]
}

function modelCommand<Options>(
  command: Command,
  work: (invoke: Invoke, model: ModelChoice, options: Options) => Promise<readonly string[]>,
): void {
  command
    .argument('<model>', modelHelp)
    .option('--workspace <dir>', "The workspace's folder.", absolutePath)
    .action((model: string, options: Options & { workspace?: string }) =>
      withServices(command, async (invoke) => {
        if (options.workspace) await invoke('workspace.open', { path: options.workspace })
        printLines(await work(invoke, chosenModel(model, options.workspace), options))
      }),
    )
}

export function addLibraryCommands(program: Command): void {
  const models = program.command('model').description('Show, export, import, list or delete models')

  modelCommand<{ json?: boolean }>(
    models
      .command('show')
      .description('Check a model, and say what it holds')
      .option('--json', 'Print it all, with the recipe.'),
    async (invoke, model, { json }) => {
      const details = await invoke('models.inspect', model)
      return json ? [JSON.stringify(details, null, 2)] : detailLines(details)
    },
  )
  modelCommand<{ out: string; includeTrainingRows?: boolean }>(
    models
      .command('export')
      .description('Write a model as a model file, or as ONNX')
      .requiredOption('--out <file>', 'A name that ends in .onnx gives ONNX.', absolutePath)
      .option('--include-training-rows', includeTrainingRows.description),
    async (invoke, model, { out, includeTrainingRows: include }) => {
      const format = /\.onnx$/i.test(out) ? 'onnx' : 'gyrus'
      await invoke('models.export', {
        ...model,
        outPath: out,
        format,
        includeTrainingRows: include,
      })
      return [out]
    },
  )
  workspaceCommand(models, 'list', "List a workspace's models, the latest first").action(
    (_: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        const rows = (await invoke('models.list', {})).map((own) => [
          own.id,
          own.name,
          own.runId ?? '',
          scoreOf(own),
          own.holdsTrainingRows ? 'holds training rows' : '',
        ])
        return aligned([['model', 'name', 'run', 'validation', ''], ...rows])
      }),
  )
  workspaceCommand(models, 'import', 'Add a model file to a workspace')
    .argument('<file>', 'The model file.', absolutePath)
    .action((path: string, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => [
        `It is model ${(await invoke('models.import', { path })).id}.`,
      ]),
    )
  workspaceCommand(models, 'delete', 'Delete a model from a workspace')
    .argument('<id>', "The model's number.", wholeNumber(1))
    .action((id: number, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        await invoke('models.delete', { id })
        return [`Model ${id} is deleted.`]
      }),
    )
}
