// npx tsx test/bench/registration-accuracy.ts [PAIRS]
// The error of rigid registration, by ITK and by elastix, on PAIRS (default 4) synthetic moves of each
// kind. The first two pairs of each kind were used to choose the fit's settings, and are left out.
import { thresholdMask } from '../../main/engine/intensity/levels'
import { airLevel } from '../../main/engine/registration/working-copy'
import { mean } from '../../main/engine/statistics/descriptive'
import { Random } from '../../main/engine/statistics/random'
import { copyToRegister, register } from '../../main/jobs/preprocessing/register'
import { meanErrorMm } from '../support/misalign'
import { printHeader, printRow } from './markdown'
import { pairKinds } from './registration-cases'

const tuningPairs = 2
const pairCount = Number(process.argv[2] ?? 4)
const engines = ['ITK', 'elastix'] as const

console.log(
  'The mean error within the head, in mm. A * marks a fit that was reported as doubtful.\n',
)
printHeader('kind', ...engines.flatMap((engine) => [`${engine}, mean`, 'each pair']))
for (const [kind, makePair] of Object.entries(pairKinds)) {
  const results = engines.map(() => [])
  for (let n = tuningPairs; n < tuningPairs + pairCount; n++) {
    const pair = await makePair(n, new Random(`${kind} ${n}`))
    const [fixed, moving] = [pair.fixed, pair.moving].map((image) => copyToRegister(image, kind))
    for (const [column, engine] of engines.entries()) {
      const { transform, finding } = await register(fixed, moving, 'rigid', engine)
      const errorMm = meanErrorMm(thresholdMask(fixed, airLevel), transform, [pair.truth])
      results[column].push({ errorMm, mark: finding.concern >= 1 ? '*' : '' })
    }
  }
  const cells = results.flatMap((own) => [
    mean(own.map(({ errorMm }) => errorMm)).toFixed(2),
    own.map(({ errorMm, mark }) => errorMm.toFixed(2) + mark).join(' '),
  ])
  printRow(kind, ...cells)
}
