import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { gyrus } from '../../support/cli'
import { numbersIn, smallStudy, undisturbed, watchedServices } from '../../support/small-study'
import { csvOf, scanStudy } from '../../support/synthetic-scans'

/** Runs a script at once, as a plain process for each index of its array but the one in $LOST. */
const sbatch = `#!/bin/sh
tasks=none
for word; do case $word in --array=*) tasks=\${word#*=} ;; esac; done
echo "$*" >>submitted
for task in $(echo "$tasks" | tr , ' '); do
  [ "$word $task" = "$LOST" ] || SLURM_ARRAY_TASK_ID=$task sh "$word" >>logs/all 2>&1
done
echo '7;cluster'
`

test.skipIf(process.platform === 'win32')(
  "the scripts give a local run's numbers, resubmit only a lost task, and keep paths as text",
  async () => {
    const { folder, manifestPath, studyPath } = await smallStudy()
    const odd = `it's "a" $(touch ran) \`touch ran\`\n#SBATCH`
    const [workspace, job, out] = ['w %a\\', 'j', 'o %a\\'].map((name) =>
      join(folder, `${name} ${odd}`),
    )
    const planned = gyrus(
      ...['cluster', 'plan', studyPath, '--manifest', manifestPath, '--tasks', '2'],
      ...['--workspace', workspace, '--job', job, '--out', out],
    )
    expect(planned.stderr).toContain('8 exams in 2 tasks')
    mkdirSync(join(folder, 'bin'))
    writeFileSync(join(folder, 'bin', 'sbatch'), sbatch, { mode: 0o755 })
    const PATH = join(folder, 'bin') + delimiter + process.env.PATH
    const submit = (LOST: string, ...more: string[]) =>
      spawnSync(join(job, 'submit.sh'), ['--partition=short', ...more], {
        cwd: folder,
        env: { PATH, LOST },
      })
    const read = (name: string) => readFileSync(join(job, name), 'utf8')

    submit('measure.sbatch 1')
    expect(read('logs/all')).toContain('These measure tasks have not finished: 1.')
    submit('', '--mem=8G')
    expect(read('gather.sbatch')).not.toContain('--mem')
    expect(
      read('submitted')
        .replaceAll(/--parsable |--partition=short /g, '')
        .split('\n'),
    ).toEqual([
      '--mem-per-cpu=4G --array=0,1 prepare.sbatch',
      '--mem-per-cpu=4G --dependency=afterany:7 --array=0,1 measure.sbatch',
      '--mem-per-cpu=4G --dependency=afterany:7 gather.sbatch',
      '--mem=8G --array=1 measure.sbatch',
      '--mem=8G --dependency=afterany:7 gather.sbatch',
      '',
    ])
    expect(read('logs/all')).toContain('extracted from 0 exams, and read from the cache for 8')
    expect(numbersIn(out)).toEqual(await undisturbed(manifestPath))
    expect([job, folder].some((place) => existsSync(join(place, 'ran')))).toBe(false)
  },
)

/** A job of three tasks. Each task has services of its own, while the workspace stays locked. */
async function plannedJob({ folder, path, manifestPath }, study, before = async (_) => {}) {
  const home = await watchedServices(path)
  await home.invoke('cohorts.importManifest', { path: manifestPath })
  await before(home)
  const job = { path: join(folder, 'job') }
  const plan = (path = job.path) =>
    home.invoke('cluster.plan', { path, study, tasks: 3, outPath: folder })
  await plan()
  const task = async (stage, task: number, intercept?) => {
    const node = await watchedServices(join(folder, 'unused'), intercept)
    await node.invoke('workspace.close', {})
    await node.invoke('cluster.task', { ...job, workspacePath: path, stage, task })
    return node
  }
  const stage = async (name) => [await task(name, 0), await task(name, 1), await task(name, 2)]
  const gather = async () =>
    numbersIn(join(path, 'runs', String((await home.invoke('cluster.gather', job)).id)))
  return { home, job, plan, task, stage, gather }
}

test('a task that loses a worker is unfinished, and then redoes only that exam', async () => {
  const made = await smallStudy(9)
  const { home, job, plan, task, stage, gather } = await plannedJob(made, scanStudy)
  await expect(plan()).rejects.toThrow('is not empty')
  await expect(plan(`${job.path} 100%`)).rejects.toThrow('Slurm cannot write its logs')
  await expect(task('prepare', 3)).rejects.toThrow('has no prepare task 3')
  await expect(task('measure', 0)).rejects.toThrow('prepare tasks have not finished: 0, 1, 2')
  await stage('prepare')

  let measured = 0
  const dying = ({ name }, { onExit }) =>
    name === 'studies.measure' && ++measured === 2 && Boolean(setImmediate(onExit, 'SIGKILL'))
  await expect(task('measure', 0, dying)).rejects.toThrow('stopped 1 of the exams')
  expect(await home.invoke('cluster.status', job)).toMatchObject([
    { stage: 'prepare', unfinished: [] },
    { stage: 'measure', unfinished: [0, 1, 2] },
  ])
  const nodes = await stage('measure')
  expect(nodes.map(({ count }) => count('studies.measure'))).toEqual([1, 3, 3])
  expect(nodes.map(({ count }) => count('preprocessing.moveScan'))).toEqual([0, 0, 0])

  expect(await gather()).toEqual(await undisturbed(made.manifestPath))
  for (const name of ['studies.measure', 'preprocessing.moveScan']) expect(home.count(name)).toBe(0)
})

test("tasks reuse the workspace's preprocessing, and a patient deleted meanwhile stays deleted", async () => {
  const made = await smallStudy(9)
  const preprocessing = { ...scanStudy.preprocessing, standardisation: 'zscore' }
  const earlier = { ...scanStudy, preprocessing }
  const study = { ...earlier, features: { families: [{ use: 'statistics', features: ['max'] }] } }
  const { home, job, stage, gather } = await plannedJob(made, study, ({ run }) => run(earlier))
  expect(readdirSync(job.path)).not.toContain('prepare.sbatch')
  const nodes = await stage('measure')
  expect(nodes.map(({ count }) => count('preprocessing.moveScan'))).toEqual([0, 0, 0])

  const { rows } = await home.invoke('cohorts.listing', {})
  await home.invoke('workspace.deletePatients', { patientIds: [rows[8].id] })
  writeFileSync(made.manifestPath, csvOf(made.rows.slice(0, 8)))
  expect(await gather()).toEqual(await undisturbed(made.manifestPath, study))
  expect(home.count('studies.measure')).toBe(9)

  rmSync(join(job.path, 'job.json'))
  await expect(gather()).rejects.toThrow('job.json is missing or damaged')
})

test("the results may go within the job's folder", async () => {
  const { folder, manifestPath, studyPath, path } = await smallStudy()
  const job = join(folder, 'job')
  const { stderr } = gyrus(
    ...['cluster', 'plan', studyPath, '--manifest', manifestPath, '--workspace', path],
    ...['--job', job, '--out', join(job, 'results')],
  )
  expect(stderr).toContain('To submit them')
})

test('a job keeps to its cohort when that is renamed and another takes the name', async () => {
  const study = await smallStudy()
  const { home, stage, gather } = await plannedJob(study, scanStudy)
  await stage('prepare')
  await stage('measure')
  await home.invoke('cohorts.rename', { name: 'all' })
  await home.invoke('cohorts.createSubset', { name: 'main', patientIds: [1, 2, 3, 4, 5, 6] })
  expect(await gather()).toEqual(await undisturbed(study.manifestPath))
})
