import { brain1 } from '../../support/feature-references'
import type { ProcessCase } from '../case'
import { batchParams, writeBatchTable, writeFullSizeBatch } from '../full-size-batch'
import { gyrus, python } from '../programs'

function pyradiomics(...args: string[]) {
  const main = 'import sys; from radiomics.scripts import parse_args; sys.exit(parse_args())'
  const settings = ['--setting', 'preCrop:True', '--setting', 'additionalInfo:False']
  return python('-c', main, ...args, ...settings)
}

const paths = [brain1.imagePath, brain1.maskPath]

export const cases: ProcessCase[] = [
  {
    id: 'help',
    limitSeconds: 0.15,
    prepare: () => ({
      ours: () => gyrus('--help'),
      peers: [{ peer: 'pyradiomics', command: () => pyradiomics('--help') }],
    }),
  },
  {
    id: 'extract',
    limitSeconds: 0.6,
    prepare: () => ({
      ours: () => gyrus('extract', ...paths),
      peers: [{ peer: 'pyradiomics', command: () => pyradiomics(...paths) }],
    }),
  },
  {
    id: 'batch',
    async prepare(fresh) {
      const table = writeBatchTable(fresh('.csv'), await writeFullSizeBatch(fresh))
      const command = () => pyradiomics(table, '--param', batchParams, '--format', 'csv')
      return {
        ours: () => gyrus('extract', table, '--params', batchParams, '--jobs', '1'),
        peers: [{ peer: 'pyradiomics', floor: 25, aim: 40, command }],
      }
    },
  },
]
