// Registration beside NiftyReg and ANTs, and a four-sequence study beside an earlier Gyrus.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inverse } from '../../../main/engine/registration/transform'
import { warp } from '../../../main/engine/registration/warp'
import { readVolume, writeVolume } from '../../../main/formats/image'
import { rigidAbout } from '../../support/misalign'
import { referencePath } from '../../support/reference-data'
import type { CommandLine, ProcessCase } from '../case'
import { padded } from '../full-size-batch'
import { baseline, gyrus } from '../programs'
import { fourSequenceGliomas, gliomaPath } from '../registration-cases'

/** Each names the folder that holds the peer's programs. */
const { GYRUS_PEER_NIFTYREG: niftyRegPath, GYRUS_PEER_ANTS: antsPath } = process.env

function niftyReg(fixed: string, moving: string, output: string): CommandLine | undefined {
  if (!niftyRegPath) return undefined
  const files = ['-ref', fixed, '-flo', moving, '-res', output, '-aff', `${output}.txt`]
  return [join(niftyRegPath, 'reg_aladin'), ...files, '-rigOnly', '-omp', '1', '-lp', '2']
}

/** The rigid stage of ANTs' own antsRegistrationSyNQuick.sh. */
function ants(fixed: string, moving: string, output: string): CommandLine | undefined {
  if (!antsPath) return undefined
  return [
    join(antsPath, 'antsRegistration'),
    ...['--dimensionality', '3', '--output', `[${output}-,${output}]`],
    ...['--winsorize-image-intensities', '[0.005,0.995]'],
    ...['--initial-moving-transform', `[${fixed},${moving},1]`, '--transform', 'Rigid[0.1]'],
    ...['--metric', `MI[${fixed},${moving},1,32,Regular,0.25]`],
    ...['--convergence', '[1000x500x250x0,1e-6,10]'],
    ...['--shrink-factors', '8x4x2x1', '--smoothing-sigmas', '3x2x1x0vox'],
  ]
}

const register: ProcessCase = {
  id: 'register',
  async prepare(fresh) {
    const [patient] = fourSequenceGliomas
    const [fixed, moving] = [gliomaPath(patient, 't1ce'), fresh('.nii.gz')]
    const flair = await readVolume(gliomaPath(patient, 'flair'))
    const move = rigidAbout(flair.grid, [6, -4, 8], [7, -5, 4])
    await writeVolume(moving, warp(flair, flair.grid, [inverse(move)], 'linear', 0))
    const files = () => [fixed, moving, fresh('.nii.gz')] as const
    return {
      ours: () => gyrus('register', ...files()),
      peers: [
        { peer: 'NiftyReg', floor: 2.5, aim: 4, command: () => niftyReg(...files()) },
        { peer: 'ANTs', command: () => ants(...files()) },
      ],
    }
  },
}

/** Its times are for three exams, from import to report. */
const prepare: ProcessCase = {
  id: 'prepare',
  async prepare(fresh) {
    const rows = ['patient,t1,t1ce,t2,flair,mask']
    for (const patient of fourSequenceGliomas) {
      const row = [patient]
      for (const name of ['t1', 't1ce', 't2', 'flair', 'seg']) {
        const path = fresh('.nii.gz')
        await writeVolume(path, padded(await readVolume(gliomaPath(patient, name))))
        row.push(`"${path}"`)
      }
      rows.push(row.join())
    }
    const manifest = fresh('.csv')
    writeFileSync(manifest, `${rows.join('\n')}\n`)
    const args = () => [
      ...['run', referencePath('../bench/prepare.yaml'), '--manifest', manifest],
      ...['--workspace', fresh(), '--out', fresh(), '--jobs', '1'],
    ]
    return {
      ours: () => gyrus(...args()),
      peers: [{ peer: 'baseline', floor: 2.5, aim: 4, command: () => baseline(...args()) }],
    }
  },
}

export const cases = [register, prepare]
