import type { ImagingJobs } from '../../contract/jobs/imaging'
import type { JobTable } from '../job'

export const imagingJobs: JobTable<ImagingJobs> = {
  'imaging.convert': async () => (await import('./convert')).convert,
  'imaging.exportDicom': async () => (await import('./export-dicom')).exportDicom,
  'imaging.scanFolder': async () => (await import('./folder')).scan,
  'imaging.thumbnail': async () => (await import('./thumbnail')).thumbnail,
  'imaging.defaceScan': async () => (await import('./store')).defaceScan,
  'imaging.readRules': async () => (await import('./folder')).readRules,
  'imaging.readKey': async () => (await import('./pseudonym-key')).readKey,
  'imaging.extendKey': async () => (await import('./pseudonym-key')).extendKey,
  'imaging.storeScan': async () => (await import('./store')).storeScan,
  'imaging.storeSegmentation': async () => (await import('./store')).storeSegmentation,
}
