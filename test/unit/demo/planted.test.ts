import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { syntheticExam } from '../../../main/engine/synthetic/exam'
import { hazardRatios, twoSitePatient } from '../../../main/engine/synthetic/two-sites'
import { readAnatomy } from '../../../main/jobs/demo/anatomy'

const root = join(import.meta.dirname, '../../..')

function cohort(patients, effect = 1, seed = 1) {
  const settings = { template: '', patients, effect, seed }
  return Array.from({ length: patients }, (_, n) =>
    twoSitePatient(settings, n, new Random(seed).fork(n)),
  )
}

const daysOf = ({ clinical }) => clinical['Overall survival (days)']
const isDead = ({ clinical }) => clinical['Vital status'] === 'Dead'

/** Harrell's C, by counting pairs. */
function cIndex(patients, riskOf) {
  let [right, pairs] = [0, 0]
  for (const first of patients.filter(isDead)) {
    for (const later of patients.filter((other) => daysOf(other) > daysOf(first))) {
      right += (1 + Math.sign(riskOf(first) - riskOf(later))) / 2
      pairs++
    }
  }
  return right / pairs
}

/** Cox's score test of given coefficients, for each variable. It is about standard normal where they are true. */
function scores(patients, variablesOf, coefficients) {
  const zeros = () => coefficients.map(() => 0)
  const [score, information, firsts, seconds] = [zeros(), zeros(), zeros(), zeros()]
  let atRisk = 0
  for (const patient of patients.toSorted((a, b) => daysOf(b) - daysOf(a))) {
    const values = variablesOf(patient)
    const hazard = Math.exp(values.reduce((sum, value, j) => sum + value * coefficients[j], 0))
    atRisk += hazard
    values.forEach((value, j) => {
      firsts[j] += hazard * value
      seconds[j] += hazard * value * value
      if (!isDead(patient)) return
      score[j] += value - firsts[j] / atRisk
      information[j] += seconds[j] / atRisk - (firsts[j] / atRisk) ** 2
    })
  }
  return score.map((value, j) => Math.abs(value) / Math.sqrt(information[j]))
}

test('survival follows the hazard ratios that the docs give', () => {
  const page = readFileSync(join(root, 'docs/demo.md'), 'utf8')
  const documented = ['Aggressiveness', 'Age', 'Biopsy', 'Methylated'].map((name) =>
    Number(new RegExp(`^\\| ${name}[^|]*\\| ([\\d.]+)`, 'm').exec(page)[1]),
  )
  expect(documented).toEqual(Object.values(hazardRatios))
  const tested = cohort(8000).filter(({ clinical }) => clinical.MGMT !== 'unknown')
  const variablesOf = ({ aggressiveness, clinical }) => [
    aggressiveness,
    (clinical.Age - 60) / 10,
    Number(clinical.Surgery === 'biopsy'),
    Number(clinical.MGMT === 'methylated'),
  ]
  expect(Math.max(...scores(tested, variablesOf, documented.map(Math.log)))).toBeLessThan(3)
  expect(Math.min(...scores(tested, variablesOf, [0, 0, 0, 0]))).toBeGreaterThan(3)
})

test('aggressiveness has a C-index of about 0.74, and of 0.5 where no effect is planted', () => {
  const aggressiveness = (patient) => patient.aggressiveness
  expect(cIndex(cohort(3000), aggressiveness)).toBeCloseTo(0.74, 1.7)
  expect(cIndex(cohort(3000, 0), aggressiveness)).toBeCloseTo(0.5, 1.7)
  expect(cIndex(cohort(3000), ({ visits }) => visits[0].traits.coreMl)).toBeCloseTo(0.5, 1.2)
  for (let seed = 1; seed <= 30; seed++) {
    const atSiteA = cohort(80, 1, seed).filter(({ site }) => site === 'site-a')
    expect(Math.abs(cIndex(atSiteA, aggressiveness) - 0.74)).toBeLessThan(0.1)
  }
})

test('the true masks outline what the scans show, and more of an aggressive tumour enhances', async () => {
  const anatomy = await readAnatomy(join(root, 'resources'))
  const ranked = cohort(80).toSorted((a, b) => a.aggressiveness - b.aggressiveness)
  const [mild, usual, aggressive] = [2, 20, 77].map((place) => {
    const [visit] = ranked[place].visits
    const sized = { ...visit, traits: { ...visit.traits, coreMl: 25, oedemaMl: 50 } }
    const { scans, truth, brain } = syntheticExam(anatomy, ranked[place], sized, new Random(7))
    const voxelsOf = (label) => {
      const found = []
      for (let at = 0; at < truth.voxels.length; at++)
        if (truth.voxels[at] === label && brain.voxels[at]) found.push(at)
      return found
    }
    const [healthy, necrosis, oedema, enhancing] = [0, 1, 2, 4].map(voxelsOf)
    expect(truth.voxels.every((label, at) => label === 0 || brain.voxels[at] === 1)).toBe(true)
    const mean = (voxels, sequence) => {
      const scan = Object.fromEntries(scans)[sequence].voxels
      return voxels.reduce((sum, at) => sum + scan[at], 0) / voxels.length
    }
    const contrast = (voxels, sequence) => mean(voxels, sequence) / mean(healthy, sequence)
    expect(contrast(oedema, 'flair')).toBeGreaterThan(1.4)
    expect(contrast(necrosis, 't2')).toBeGreaterThan(1.3)
    if (visit.traits.enhances) {
      expect(contrast(enhancing, 't1ce')).toBeGreaterThan(1.35)
      expect(contrast(necrosis, 't1ce')).toBeLessThan(0.7 * contrast(enhancing, 't1ce'))
      expect(contrast(enhancing, 't1')).toBeLessThan(1.1)
    }
    return enhancing.length / (enhancing.length + necrosis.length)
  })
  expect(mild).toBeLessThan(0.05)
  expect(usual).toBeGreaterThan(0.25)
  expect(aggressive).toBeGreaterThan(usual + 0.2)
})
