import type { Command } from 'commander'

/** Commands that are loaded together, and only when one of them is asked for. */
interface CommandGroup {
  /**
   * Each command's line in `gyrus --help`. They are listed here so that the help need not load any
   * command.
   */
  readonly summaries: Readonly<Record<string, string>>
  readonly load: () => Promise<(program: Command) => void>
}

export const commandGroups: readonly CommandGroup[] = [
  {
    summaries: {
      demo: 'run a whole study on a synthetic cohort',
      init: 'print a commented study file, or list the templates',
      check: 'say whether a cohort has what a study needs',
      run: 'run a study, from scans to a report and a model',
      runs: 'list, export, repeat or delete runs',
    },
    load: async () => (await import('./commands/studies')).addStudyCommands,
  },
  {
    summaries: {
      import: 'import a manifest, a folder of scans, or a table',
      cohort: 'show, edit, split and export cohorts',
    },
    load: async () => (await import('./commands/cohorts')).addCohortCommands,
  },
  {
    summaries: {
      convert: 'write an image as NIfTI or NRRD, or a mask also as DICOM',
      scan: "show a folder's patients, exams and sequences",
    },
    load: async () => (await import('./commands/imaging')).addImagingCommands,
  },
  {
    summaries: {
      register: 'align one image with another',
      n4: 'correct the bias field',
      strip: 'find the brain in an image of a head',
    },
    load: async () => (await import('./commands/preprocessing')).addPreprocessingCommands,
  },
  {
    summaries: {
      segment: 'outline tumours automatically',
      segmenter: 'train, show and share segmenters',
    },
    load: async () => (await import('./commands/segmenting')).addSegmentingCommands,
  },
  {
    summaries: { 'compare-masks': 'measure how well two readers agree' },
    load: async () => (await import('./commands/compare-masks')).addCompareMasks,
  },
  {
    summaries: {
      extract: 'compute features for an image and its mask, or for a batch',
      maps: 'compute voxel-wise feature maps',
    },
    load: async () => (await import('./commands/features')).addFeatureCommands,
  },
  {
    summaries: { train: 'validate and fit a model on a table of features' },
    load: async () => (await import('./commands/analysis')).addAnalysisCommands,
  },
  {
    summaries: { report: "export a result's report, figures and tables" },
    load: async () => (await import('./commands/reports')).addReportCommands,
  },
  {
    summaries: {
      predict: 'apply a model to a table or to scans',
      validate: 'test a model on other patients',
      model: 'show, export, import, list or delete models',
    },
    load: async () => (await import('./commands/models')).addModelCommands,
  },
  {
    summaries: { workspace: 'back up, restore, check and tidy a workspace' },
    load: async () => (await import('./commands/workspace')).addWorkspaceCommands,
  },
  {
    summaries: { cluster: 'share a study among the nodes of Slurm' },
    load: async () => (await import('./commands/cluster')).addClusterCommands,
  },
]

/**
 * Adds only the command that the arguments name. If they name none, adds the list of all commands.
 */
export async function addCommands(program: Command, args: readonly string[]): Promise<void> {
  const [named] = args.flatMap((arg) =>
    commandGroups.filter(({ summaries }) => Object.hasOwn(summaries, arg)),
  )
  if (named) return (await named.load())(program)
  for (const [name, summary] of commandGroups.flatMap(({ summaries }) =>
    Object.entries(summaries),
  )) {
    program.command(name).summary(summary)
  }
}
