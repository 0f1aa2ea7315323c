import type { ViewingJobs } from '../../contract/jobs/viewing'
import type { JobTable } from '../job'

export const viewingJobs: JobTable<ViewingJobs> = {
  'viewing.voxels': async () => (await import('./volumes')).voxels,
  'viewing.labels': async () => (await import('./volumes')).labels,
  'viewing.writeLabels': async () => (await import('./volumes')).writeLabels,
  'viewing.thumbnail': async () => (await import('./slice-picture')).thumbnail,
  'viewing.strayPieces': async () => (await import('./stray-pieces')).strayPieces,
  'viewing.surfaces': async () => (await import('./surfaces')).surfaces,
  'viewing.outline': async () => (await import('./surfaces')).outline,
  'viewing.regions': async () => (await import('./regions')).regions,
  'viewing.mapsVersions': async () => (await import('./maps')).mapsVersions,
  'viewing.maps': async () => (await import('./maps')).maps,
  'viewing.grow': async () => (await import('./assisted-tools')).grow,
  'viewing.snake': async () => (await import('./assisted-tools')).fitSnake,
}
