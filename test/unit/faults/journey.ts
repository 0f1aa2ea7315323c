import { pack } from '../../../main/engine/editing/packing'

export const editedPatient = 'CANARY-0'
export const editCount = 3

/** The labels of the nth edit, on the grid of the synthetic scans. */
export const editedLabels = (n: number) =>
  Uint8Array.from({ length: 1152 }, (_, i) => Number(i > 500 && i < 600 + 10 * n && i % 12 > 2))

/** An import, three edits of a mask and a run. `done` hears of each once it is committed. */
export async function journey(invoke, manifestPath: string, study, done = (_: string) => {}) {
  await invoke('cohorts.importManifest', { path: manifestPath })
  done('import')
  const { exam } = await invoke('viewing.exam', { patient: editedPatient })
  const labels = [{ value: 1, name: 'necrosis', layer: 0 }]
  const header = { kind: 'tumour', reader: '', sequence: 'flair', labels }
  for (let n = 0; n < editCount; n++) {
    const packed = pack(exam.scans[0].summary.grid, [editedLabels(n)])
    await invoke('viewing.saveVersion', { examId: exam.id, header, packed })
    done('edit')
  }
  const { id } = await invoke('runs.start', { study })
  done('run')
  return id
}
