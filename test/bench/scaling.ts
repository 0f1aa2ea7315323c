// What a second worker gains on a batch, by the wall clock.
import { batchParams, writeBatchTable, writeFullSizeBatch } from './full-size-batch'
import { printHeader, printRow, seconds, times, verdict } from './markdown'
import { gyrus, inScratchFolder, timeOnce } from './programs'

export const timeScaling = () =>
  inScratchFolder(async (fresh) => {
    // Each worker takes most of a second to start and to optimise its code, which hides how the work
    // itself scales in a batch of a few seconds. Nothing is cached, so a repeated row is new work.
    const rows = Array(4)
      .fill(await writeFullSizeBatch(fresh))
      .flat()
    const table = writeBatchTable(fresh('.csv'), rows)
    const time = (jobs: string) =>
      timeOnce(gyrus('extract', table, '--params', batchParams, '--jobs', jobs)).wall
    // The quickest of three turns each, since a virtual machine's cores change speed by the minute.
    const turns = [1, 2, 3].map(() => [time('1'), time('2')])
    const [one, two] = [0, 1].map((n) => Math.min(...turns.map((turn) => turn[n])))
    console.log(`\n\`batch\` with ${rows.length} rows, in seconds by the wall clock:\n`)
    printHeader('case', 'one worker', 'two workers', 'ratio', 'target')
    const floor = verdict('floor 1.7x', one / two >= 1.7)
    printRow('`scaling`', seconds(one), seconds(two), times(one / two), floor)
  })
