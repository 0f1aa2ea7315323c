// Each task page is followed on small synthetic data. The commands, the files to write and the
// promised results are all read from the page.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { Random } from '../../../main/engine/statistics/random'
import { readVolume } from '../../../main/formats/image'
import { cliPath } from '../../support/cli'
import { writeRingHead } from '../../support/ring-heads'
import { scratchFolder } from '../../support/scratch'
import { csvOf } from '../../support/synthetic-scans'
import { writeDicomSeries } from './dicom-series'
import { filesUnder, textOf } from './pages'

function userFolder() {
  const folder = scratchFolder()
  const at = (path: string) => join(folder, path)
  const read = (path: string) => readFileSync(at(path), 'utf8')

  function type(command: string) {
    const [program, ...args] = command.split(' ')
    expect(program).toBe('gyrus')
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [cliPath, '--jobs', '1', ...args],
      {
        cwd: folder,
        encoding: 'utf8',
      },
    )
    expect(status, `${command}\n${stderr}`).toBe(0)
    return stdout
  }

  /** Gives what each command printed. A block whose first line names a file is written to that file. */
  function follow(page: string) {
    const text = textOf(`tasks/${page}`)
    const printed: string[] = []
    for (const [, , file, block] of text.matchAll(/^```(\w*) ?(.*)\n([^]*?)^```/gm)) {
      if (file) writeFileSync(at(file), block)
      else printed.push(...block.trim().split('\n').map(type))
    }
    const promised = [...text.split('## The result')[1].matchAll(/^\| `(.*?)` \|/gm)]
    expect(promised.length).toBeGreaterThan(0)
    for (const [, path] of promised) expect(statSync(at(path)).size, path).toBeGreaterThan(0)
    return printed
  }

  return {
    folder,
    at,
    type,
    follow,
    table: (path: string) => parse(read(path), { columns: true, cast: true, bom: true }),
    json: (path: string) => JSON.parse(read(path)),
    write: (path: string, rows: object[]) => writeFileSync(at(path), csvOf(rows)),
  }
}

const code = (n: number) => `P${String(n).padStart(3, '0')}`

/** Synthetic patients. The first feature predicts IDH and survival, and the rest are noise. */
function tablePatients(first: number, count: number) {
  const random = new Random(first)
  return Array.from({ length: count }, (_, n) => {
    const isMutant = n % 2 === 0
    const values = Array.from(
      { length: 6 },
      (_, k) => random.normal() + (k === 0 && isMutant ? 3 : 0),
    )
    const ID = code(first + n)
    return {
      features: { ID, ...Object.fromEntries(values.map((value, k) => [`glcm_${k}`, value])) },
      clinical: {
        ID,
        age: Math.round(55 + 10 * random.normal()),
        sex: random.normal() > 0 ? 'F' : 'M',
        IDH: isMutant ? 'mutant' : 'wildtype',
        OS: Math.ceil(300 * Math.exp(0.5 * values[0] + 0.3 * random.normal())),
        death: Number(n % 5 > 0),
      },
    }
  })
}

const pages = {
  async 'volumes-from-pacs.md'(user, page) {
    const head = await writeRingHead(user.folder, 1)
    const descriptions = { flair: 'AX FLAIR', t1ce: 'AX T1 +C' }
    for (const [n, [sequence, description]] of Object.entries(descriptions).entries()) {
      writeDicomSeries(user.at(`pacs-export/SE${n}`), await readVolume(head[sequence]), {
        PatientID: '4471100',
        PatientName: 'SYNTHETIC^HEAD',
        SeriesInstanceUID: `2.25.20${n}`,
        SeriesDescription: description,
      })
    }
    const [grid] = user.follow(page)
    expect(grid).toMatch(/baseline +yes +yes/)
    const [{ id, pseudonym }] = user.table('key.csv')
    expect(id).toBe(4471100)
    const [row] = user.table('volumes/measurements.csv')
    expect(row.patient).toBe(pseudonym)
    // The lesion is a ball with a radius of 16 mm.
    const trueMl = ((4 / 3) * Math.PI * 16 ** 3) / 1000
    expect(Math.abs(row.whole_ml / trueMl - 1)).toBeLessThan(0.2)
    expect(row.necrosis_ml + row.enhancing_ml + row.oedema_ml).toBeCloseTo(row.whole_ml)
    expect(row.necrosis_ml + row.enhancing_ml).toBeCloseTo(row.core_ml)
  },

  async 'correct-masks.md'(user, page) {
    const { flair, t1ce } = await writeRingHead(user.folder, 1)
    user.write('manifest.csv', [{ patient: 'P001', flair, t1ce }])
    user.type('gyrus segment manifest.csv --workspace gliomas')
    mkdirSync(user.at('corrected'))
    user.type('gyrus convert 1_mask.nii corrected/P001.seg.nrrd --labels brats')
    user.follow(page)
    expect(existsSync(user.at('masks/P001_baseline_glioma.seg.nrrd'))).toBe(true)
    const whole = user.table('agreement.csv').find(({ region }) => region === 'whole')
    const { voxels } = await readVolume(user.at('1_mask.nii'))
    expect(whole.first_ml).toBeCloseTo(0.008 * voxels.filter((label) => label > 0).length)
    expect(whole.dice).toBeGreaterThan(0.8)
    expect(whole.dice).toBeLessThan(1)
  },

  async 'scans-to-model.md'(user, page) {
    const rows = []
    for (let n = 0; n < 9; n++) {
      const head = await writeRingHead(user.folder, n)
      rows.push({ ...head, patient: code(n), age: 40 + ((n * 7) % 30) })
    }
    const trained = rows.slice(0, 8).map((row, n) => ({ ...row, grade: n % 4 < 2 ? 'LGG' : 'HGG' }))
    user.write('manifest.csv', trained)
    user.write('new-patients.csv', rows.slice(8))
    const printed = user.follow(page)
    expect(user.table('results/predictions.csv')).toHaveLength(8)
    expect(user.table('results/features.csv')).toHaveLength(8)
    expect(printed.at(-1)).toMatch(/probability_HGG\r?\nP008,[LH]GG,/)
  },

  'table-to-paper.md'(user, page) {
    const patients = tablePatients(1, 50)
    for (const name of ['features', 'clinical'])
      user.write(
        `${name}.csv`,
        patients.map((patient) => patient[name]),
      )
    user.follow(page)
    expect(user.json('results/results.json').addedValue).toBe('adds')
    expect(user.json('survival/results.json').headline.value).toBeGreaterThan(0.7)
    for (const { File } of user.table('results/captions.csv'))
      expect(File).toMatch(/^(figure|table)/)
  },

  'validate-a-model.md'(user, page) {
    const joined = (first: number) =>
      tablePatients(first, 30).map(({ features, clinical: { age, IDH } }) => ({
        ...features,
        age,
        IDH,
      }))
    user.write('theirs.csv', joined(1))
    user.type('gyrus train theirs.csv --target IDH --covariates age --out .')
    const ours = joined(101)
    user.write('our-patients.csv', ours)
    user.write(
      'other-names.csv',
      ours.map(({ age, IDH, ...rest }) => ({
        ...rest,
        Age_years: age,
        IDH1: IDH === 'mutant' ? 'MUT' : 'WT',
      })),
    )
    user.follow(page)
    const { headline } = user.json('validation/results.json')
    expect(headline.value).toBeGreaterThan(0.85)
    expect(user.json('validation-2/results.json').headline).toEqual(headline)
    for (const name of ['report.html', 'results.json'])
      expect(readFileSync(user.at(`validation/${name}`), 'utf8')).not.toMatch(/\bP1[0-3]\d\b/)
  },
}

// A new task page fails here until it has data and checks above.
test.each(filesUnder('docs/tasks', /\.md$/))('%s leads to its result', (page) =>
  pages[page](userFolder(), page),
)
