import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { emptyWorkspace } from '../../support/cohort'

/** Sources beside a workspace that only the command line opens. */
async function commands() {
  const { folder, file, images } = await emptyWorkspace()
  const workspace = join(folder, 'by-command')
  const run = (...args) => gyrus(...args, '--workspace', workspace)
  return { folder, file, images, workspace, run }
}

test('two manifests whose ids both start at 001 need a yes, and preop comes first', async () => {
  const { folder, file, images, run } = await commands()
  for (const [seed, name] of ['a', 'b', 'c'].entries()) await images(name, seed)
  const north = 'patient,exam,flair,age\n001,postop,b.nii.gz,30\n001,preop,a.nii.gz,30'
  expect(run('import', file('north.csv', north)).status).toBe(0)
  const south = file('south.csv', 'patient,exam,flair\n001,preop,c.nii.gz')
  expect(run('import', south, '--dry-run').stdout).toMatch(/1 replaced scan\.\nNeeds --yes/)
  const study = ['run', 'gbm-survival', '--manifest', south, '--out', join(folder, 'out')]
  for (const { status, stderr } of [run('import', south), run(...study)])
    expect([status, stderr]).toEqual([2, expect.stringMatching(/--cohort.*--yes.*flair of 001/s)])
  expect(run('import', south, '--yes').stdout).toContain('1 replaced scan')
  expect(run('cohort', 'show').stdout).toContain('preop: flair; postop: flair')
})

test('a name enters a pseudonymised cohort only by choice, and can be removed', async () => {
  const { folder, file, images, workspace, run } = await commands()
  mkdirSync(join(folder, 'scans/H1'), { recursive: true })
  await images('scans/H1/flair', 1)
  const key = ['--key', join(folder, 'key.csv')]
  run('import', join(folder, 'scans'), '--ids', 'pseudonyms', ...key)
  expect(run('import', join(folder, 'scans'), '--dry-run', ...key).stdout).toMatch(
    /^(?!.*H1).*\(patient 1\)/s,
  )
  const name = 'Surname, first name'
  const sheet = file('sheet.csv', `id,"${name}",Record number,age\nH1,"Canary, Ann",7700123,50`)
  const stored = () =>
    readFileSync(join(workspace, 'workspace.sqlite'), 'latin1').match(/Canary|7700123/g)
  expect(run('import', sheet, ...key).stderr).toMatch(/Record number.*first name.*--keep/s)
  expect(stored()).toBeNull()
  run('import', sheet, ...key, '--keep', name)
  expect(run('cohort', 'remove-variable', name).status).toBe(2)
  expect(stored()).toEqual(['Canary'])
  run('cohort', 'remove-variable', name, '--yes')
  expect(stored()).toBeNull()
})
