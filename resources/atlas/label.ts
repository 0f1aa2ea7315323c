// Labels the atlas with the MindSnap network, which takes some CPU minutes. See build.ts for the folder.
//
//   npx tsx resources/atlas/label.ts mricron/usr/share/mricron/templates
import { join } from 'node:path'
import { readVolume, writeVolume } from '../../main/formats/image'
import { runNetwork } from '../../main/jobs/preprocessing/brainchop'
import { atlasFromParcels } from './parcels'

const head = await readVolume(join(process.argv[2], 'ch2.nii.gz'))
const parcels = await runNetwork('mindsnap', head, ['-o', '/result.nii'])
const { grid } = await readVolume(join(import.meta.dirname, 'head.nii.gz'))
const { structures, tissues } = atlasFromParcels(parcels, grid)
await writeVolume(join(import.meta.dirname, 'structures.nii.gz'), structures)
await writeVolume(join(import.meta.dirname, 'tissues.nii.gz'), tissues)
process.exit(0)
