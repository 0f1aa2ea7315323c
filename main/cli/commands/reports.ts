import type { Command } from 'commander'
import { absolutePath } from '../arguments'
import { withServices } from '../with-services'

export function addReportCommands(program: Command): void {
  program
    .command('report')
    .description(
      "Write a result's report again, with every figure (SVG, 300 dpi PNG) and table (CSV, XLSX)",
    )
    .argument('<results>', 'a folder that run, train or runs export wrote', absolutePath)
    .option('--out <dir>', 'the folder to write to (default: that of the results)', absolutePath)
    .action((path: string, { out = path }: { out?: string }, command: Command) =>
      withServices(command, async (invoke) => {
        console.log((await invoke('reports.export', { path, outPath: out })).join('\n'))
      }),
    )
}
