// The two templates that do the most work, on the reference gliomas, from import to report.
import { referencePath } from '../../support/reference-data'
import type { ProcessCase } from '../case'
import { baseline, gyrus } from '../programs'

/** The gliomas have no diagnosis, so their labels stand in for the classes. */
const template = (id: string, ...options: string[]): ProcessCase => ({
  id,
  prepare(fresh) {
    const args = () => [
      ...['run', id, '--manifest', referencePath('glioma/manifest.csv'), '--outcome', 'labels'],
      ...['--workspace', fresh(), '--out', fresh(), '--jobs', '1', ...options],
    ]
    return {
      ours: () => gyrus(...args()),
      peers: [{ peer: 'baseline', floor: 3, aim: 6, command: () => baseline(...args()) }],
    }
  },
})

export const cases: ProcessCase[] = [
  template('necrosis-vs-recurrence'),
  template('texture-3d-vs-2d', '--sequences', 't1ce,flair'),
]
