import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { migrations } from '../../../main/store/migrations'
import { openWorkspace } from '../../../main/store/open'
import { emptyWorkspace, smallWorkspace } from '../../support/cohort'
import { refusal } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'

const ids = ['SECRET1', 'SECRET2', 'SECRET3']

/** The files of a workspace that hold some text. */
function filesHolding(path, pattern) {
  return readdirSync(path, { recursive: true }).filter((name) => {
    const file = join(path, name)
    return statSync(file).isFile() && pattern.test(readFileSync(file, 'latin1'))
  })
}

async function withFolders() {
  const made = await emptyWorkspace()
  let seed = 0
  /** A folder with one new scan for each of these, such as `SECRET1/postop`. */
  const scans = async (...homes) => {
    const name = `scans${++seed}x`
    for (const home of homes) {
      mkdirSync(join(made.folder, name, home), { recursive: true })
      await made.images(`${name}/${home}/flair`, ++seed)
    }
    return join(made.folder, name)
  }
  const importFolder = (path, more = {}) => made.invoke('imaging.importFolder', { path, ...more })
  const codes = async () => Object.keys(await made.clinical())
  return { ...made, scans, importFolder, codes, keyPath: join(made.folder, 'key.csv') }
}

async function pseudonymised() {
  const made = await withFolders()
  const { importFolder, scans, keyPath } = made
  await importFolder(await scans(...ids), { ids: 'pseudonyms', keyPath })
  return made
}

test('a later folder or manifest needs the key, and with it stores no id and no one twice', async () => {
  const { scans, importFolder, importText, images, keyPath, codes, invoke, path, file } =
    await pseudonymised()
  await images('new', 40)
  const later = await scans('SECRET1/postop', 'SECRET4')
  const routes = [
    (more) => importFolder(later, more),
    (more) => importText('patient,exam,flair\nSECRET5,preop,new.nii.gz', more),
    (more) => importText('patient,age\nSECRET2,50\nSECRET6,60', { unmatched: 'add', ...more }),
  ]
  const otherKey = file('other.csv', 'id,pseudonym\nSECRET1,P-000000000000\n')
  for (const route of routes) {
    expect(await refusal(route({ yes: true }))).toMatch(/Without its key.*\[keyPath\]/)
    for (const wrong of [otherKey, `${keyPath}.new.csv`])
      expect(await refusal(route({ keyPath: wrong, yes: true }))).toContain('not the key')
    expect((await route({ keyPath })).changes.patients).toBe(1)
  }
  const key = readFileSync(keyPath, 'utf8')
  expect((await codes()).map((code) => key.includes(`,${code}`))).toEqual(Array(6).fill(true))
  await invoke('workspace.close', {})
  expect(filesHolding(path, /SECRET|key\.csv/)).toEqual([])
})

test('a key may be sorted, but one whose rows were mixed up is asked about', async () => {
  const { importText, keyPath, invoke, idOf, codes } = await pseudonymised()
  const [header, ...rows] = readFileSync(keyPath, 'utf8').trim().split('\n')
  const sheet = () => importText('id,age\nSECRET1,50', { keyPath })
  const save = (lines) => writeFileSync(keyPath, [header, ...lines].join('\n'))
  save(rows.map((row, n) => row.replace(/^\w+/, ids[(n + 1) % 3])))
  expect(await refusal(sheet())).toContain('not as they were')
  save(rows.toReversed())
  expect((await sheet()).changes.values).toBe(1)
  const last = (await codes()).find((code) => rows[2].includes(code))
  await invoke('workspace.deletePatients', { patientIds: [await idOf(last)] })
  save(rows.slice(0, 2))
  expect((await sheet()).patients).toHaveLength(1)
})

test('with no key, a later folder finds its patients again, and a manifest is refused', async () => {
  const { scans, importFolder, importText, images, codes } = await withFolders()
  await importFolder(await scans('SECRET1'), { ids: 'pseudonyms' })
  const { changes } = await importFolder(await scans('SECRET1/postop', 'SECRET2'))
  expect([changes.patients, (await codes()).join()]).toEqual([
    1,
    expect.not.stringMatching('SECRET'),
  ])
  await images('new', 40)
  expect(await refusal(importText('patient,t2\nSECRET1,new.nii.gz'))).toContain('[keyPath]')
})

test('a manifest with a new key starts a pseudonymised cohort', async () => {
  const { importText, images, keyPath, codes } = await withFolders()
  await images('a', 1)
  const { failures } = await importText('patient,flair\nSECRET1,a.nii.gz\nSECRET2,SECRET2.nii.gz', {
    keyPath,
  })
  expect(await codes()).toEqual([expect.stringMatching(/^P-[0-9A-F]{12}$/)])
  expect(JSON.stringify(failures)).toMatch(/^(?!.*SECRET).*no such file/)
})

test('an exam that is named after its patient is not stored', async () => {
  const { importText, keyPath } = await pseudonymised()
  const sheet = importText('id,exam,kps\nSECRET1,SECRET1_MR,90', { keyPath })
  expect(await refusal(sheet)).toContain("holds a date or the patient's id")
})

test('ids that show one person still do so behind their pseudonyms', async () => {
  const { scans, importFolder, keyPath, invoke, path } = await withFolders()
  const visits = Array.from({ length: 32 }, (_, n) => `SECRET${n >> 1}_${n % 2 ? 21 : 11}`)
  await importFolder(await scans(...visits), { ids: 'pseudonyms', keyPath })
  const people = new Set()
  for (const { id } of (await invoke('cohorts.listing', {})).rows)
    people.add((await invoke('cohorts.patient', { patientId: id })).person)
  expect([people.size, filesHolding(path, /SECRET/)]).toEqual([16, []])
})

test('two imports at once give each patient one pseudonym', async () => {
  const { scans, importFolder, keyPath, codes } = await withFolders()
  const path = await scans(...ids)
  await Promise.all([1, 2].map(() => importFolder(path, { ids: 'pseudonyms', keyPath })))
  const listed = readFileSync(keyPath, 'utf8').match(/P-\w+/g)
  expect(listed.sort()).toEqual((await codes()).sort())
  expect(listed).toHaveLength(3)
})

test('a workspace from before cohorts remembered their pseudonyms is known by them', async () => {
  const { invoke, scans, importFolder, importText, file } = await withFolders()
  const path = scratchFolder()
  const old = await openWorkspace(path, { steps: migrations.slice(0, 1) })
  for (const [id, code] of ['P-0123456789AB', 'P-1'].entries()) {
    await old.execute('insert into cohorts (id, name) values (?, ?)', [id + 1, `c${id}`])
    await old.execute('insert into patients values (?, ?, ?)', [id + 1, id + 1, code])
    await old.execute('insert into members values (?, ?, null)', [id + 1, id + 1])
  }
  await old.close()
  await invoke('workspace.open', { path })
  const isHidden = async (cohort) => (await invoke('cohorts.listing', { cohort })).isPseudonymised
  expect([await isHidden('c0'), await isHidden('c1')]).toEqual([true, false])
  const [cohort, later] = ['c0', await scans('SECRET1')]
  const adding = importText('id,age\nSECRET1,50', { cohort, unmatched: 'add' })
  expect(await refusal(adding)).toContain('Without its key')
  expect(await refusal(importFolder(later, { cohort }))).toContain(
    'One person would then be stored twice',
  )
  const keyPath = file('key.csv', 'id,pseudonym\nSECRET1,P-0123456789AB\n')
  expect((await importFolder(later, { cohort, keyPath })).changes.patients).toBe(0)
})

test('columns that single out a person are told by their values, whatever their names', async () => {
  const { importText, keyPath } = await withFolders()
  const letters = (n) => String.fromCharCode(65 + (n % 26)) + 'aeiou'[n % 5]
  const personal = {
    a: (n) => `"${letters(n)}son, ${letters(n + 3)}n"`,
    b: (n) => `${letters(n)}ski`,
    c: (n) => 48210 + 37 * n,
    d: (n) => `H00${n}`,
    e: (n) => (n % 10 ? 'none' : `moved to ward ${n}`),
    g: (n) => `"${letters(n >> 1)}berg, Ann"`,
    h: (n) => 7700120 + (n >> 1),
    f: (n) => 9 ** (6 + (n % 2)) + n,
  }
  const ordinary = {
    age: (n) => 30 + n,
    volume: (n) => 800 + n ** 3,
    days: (n) => 50 + 41 * n,
    year: (n) => 1950 + n,
    ki67: (n) => n + 0.5,
    site: (n) => `Hospital ${n % 4}`,
    diagnosis: (n) => (n === 0 ? '"Astrocytoma, IDH-mutant"' : '"Glioblastoma, IDH-wildtype"'),
  }
  const columns = { id: (n) => `S${n}`, ...personal, ...ordinary }
  const rows = Array.from({ length: 40 }, (_, n) => Object.values(columns).map((cell) => cell(n)))
  const text = [Object.keys(columns), ...rows].join('\n')
  const leftOut = async (settings) =>
    (await importText(text, settings)).preview.columns
      .filter(({ use }) => use === 'personal')
      .map(({ name }) => name)
  expect(await leftOut({ keyPath, cohort: 'hidden' })).toEqual(Object.keys(personal))
  expect(await leftOut({ cohort: 'open' })).toEqual([])
})

test('a name is stored only by choice, and is removed with its history', async () => {
  const { importText, keyPath, invoke, path, idOf, codes, clinical } = await pseudonymised()
  const rows = ids.map((id, n) => `${id},"Canary${'abc'[n]}, Ann",${7700120 + n},${50 + n}`)
  const sheet = ['id,"Surname, first name",Record number,age', ...rows].join('\n')
  const name = 'Surname, first name'
  await importText(sheet, { keyPath })
  expect(filesHolding(path, /Canary|770012/)).toEqual([])
  await importText(sheet, { keyPath, keep: [name] })
  const patientId = await idOf((await codes())[0])
  await invoke('cohorts.setValue', {
    patientId,
    variable: name,
    value: 'Canaryz',
    reason: 'Canary',
  })
  const filter = [{ field: name, is: '=', values: ['Canaryz'] }]
  await invoke('cohorts.createSubset', { name: 'one', filter })
  expect(filesHolding(path, /Canary/)).not.toEqual([])
  await invoke('cohorts.remove', { what: { kind: 'variable', name } })
  expect(filesHolding(path, /Canary|Surname/)).toEqual([])
  expect(Object.values(await clinical()).map(Object.keys)).toEqual(Array(3).fill(['age']))
})

test('a cohort or a feature table is removed whole, and other cohorts stay', async () => {
  const { invoke, importText, path, clinical } = await smallWorkspace()
  await importText('patient,flair\nK1,b.nii.gz', { cohort: 'kept' })
  await importText('id,CANARY_mean\nK1,0.5', { cohort: 'kept', kind: 'features' }, 'CANARY.csv')
  await invoke('cohorts.createSubset', { cohort: 'main', name: 'CANARY subset' })
  await invoke('cohorts.remove', { cohort: 'main', what: { kind: 'cohort' } })
  await invoke('cohorts.remove', { what: { kind: 'table', name: 'canary' } })
  expect(filesHolding(path, /CANARY/)).toEqual([])
  expect([await clinical(), readdirSync(join(path, 'volumes')).length]).toEqual([{ K1: {} }, 1])
})

test('deleting a patient reaches the copies that were kept for predictions', async () => {
  const { invoke, importText, images, path, idOf, clinical } = await smallWorkspace()
  await images('c', 3)
  const applied = ['applied-0123abcd', 'applied-4567abcd']
  await importText('patient,flair\nCANARY-1,c.nii.gz\nP2,b.nii.gz', { cohort: applied[0] })
  await importText('patient,flair\nCANARY under another id,a.nii.gz', { cohort: applied[1] })
  const patientIds = [await idOf('CANARY-1')]
  expect((await invoke('workspace.deletePatients', { patientIds })).copies).toEqual(applied)
  expect(filesHolding(path, /CANARY/)).toEqual([])
  expect(Object.keys(await clinical(applied[0]))).toEqual(['P2'])
})
