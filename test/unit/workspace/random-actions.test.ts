import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, it, onTestFinished } from 'vitest'
import { InputError } from '../../../main/contract/errors'
import { pack } from '../../../main/engine/editing/packing'
import { Random } from '../../../main/engine/statistics/random'
import { readVolume, writeVolume } from '../../../main/formats/image'
import { writeTable } from '../../../main/formats/table'
import { startServices } from '../../../main/services'
import { smallGrid as grid } from '../../support/cohort'
import { scratchFolder } from '../../support/scratch'
import { inlineWorker } from '../../support/services'
import {
  expectStored,
  expectSubsets,
  included,
  labelValues,
  maskFilesOf,
  type ModelledCohort,
  type ModelledExam,
  type ModelledPatient,
  valuesOf,
} from './modelled-cohort'

const seeds = (process.env.GYRUS_TEST_SEEDS ?? '1').split(',')
const actionCount = 500
const codes = Array.from({ length: 14 }, (_, n) => `P${10 + n}`)
const visits = ['preop', 'postop']
const survivals = [100, 250].flatMap((days) => [true, false].map((event) => ({ days, event })))
const study = {
  name: 'synthetic',
  outcome: { use: 'classes', variable: 'grade' },
  sequences: ['flair'],
  preprocessing: { registration: { mode: 'never' }, standardisation: 'none' },
  features: { families: [{ use: 'statistics', features: ['mean'] }] },
  analysis: {
    models: [{ learner: { use: 'logistic', l1Ratio: 0, penalty: 0.5 } }],
    validation: [{ use: 'k-fold', folds: 2, repeats: 1 }],
    resamples: 100,
    importance: false,
  },
}

const csvIn = (path: string) => parse(readFileSync(path), { columns: true, bom: true })

function meanInMask({ scan, masks }: ModelledExam) {
  const [{ voxels }] = masks.values()
  const inside = scan.filter((_, at) => voxels[at] > 0)
  return inside.reduce((sum, value) => sum + value, 0) / inside.length
}

/** A user who does things at random, and keeps a model of what the cohort should then hold. */
async function randomUser(seed: string) {
  const random = new Random(`actions ${seed}`)
  const pick = <T>(items: readonly T[]) => items[random.integer(items.length)]
  const chance = (share: number) => random.uniform() < share
  const folder = scratchFolder()
  const path = join(folder, 'workspace')
  let files = 0
  const newPath = (ending: string) => join(folder, `${++files}${ending}`)

  const cohort: ModelledCohort = { patients: new Map(), labelNames: {}, subsets: new Map() }
  const runStates = new Map<number, string>()
  const runFeatures = new Map<number, string>()
  /** The patients whom the cohort held when each run began, and those whom it was to measure. */
  const runPatients = new Map<number, { held: ModelledPatient[]; measured: string[] }>()
  const endings = new Set<string>()
  const underWay = []
  const touched = new Set<string>()

  // A run waits at its first job, so that other actions happen while it is under way.
  let onRunWaiting = (_release: () => void) => {}
  const start = () =>
    startServices({
      workerCount: 4,
      spawnWorker(listeners) {
        const worker = inlineWorker(listeners)
        const send = (request) =>
          request.name === 'studies.write'
            ? onRunWaiting(() => worker.send(request))
            : worker.send(request)
        return { ...worker, send }
      },
    })
  let services = start()
  onTestFinished(() => services.close())
  const invoke = (name, input = {}) => services.invoke(name, input)
  await invoke('workspace.create', { path })

  const refusalOf = (call: Promise<unknown>) =>
    call.then(
      () => null,
      (error) => (error instanceof InputError ? error : Promise.reject(error)),
    )
  const newScan = () => Int16Array.from({ length: 120 }, () => 1 + random.integer(900))
  const newMask = (values = labelValues) =>
    Uint8Array.from({ length: 120 }, () => (chance(0.5) ? pick(values) : 0))
  const newValue = {
    age: () => 50 + random.integer(4),
    kps: () => pick([70, 80, 90]),
    grade: () => pick(['HGG', 'LGG']),
    overall: () => pick(survivals),
  }

  async function imageFile(voxels) {
    const imagePath = newPath('.nii')
    await writeVolume(imagePath, { grid, voxels })
    return basename(imagePath)
  }

  /** Says whether the table was stored. Without a yes, Gyrus may ask instead. */
  async function imports(rows: object[], yes: boolean) {
    const tablePath = newPath('.csv')
    await writeTable(tablePath, { header: Object.keys(rows[0]), rows: rows.map(Object.values) })
    const refusal = await refusalOf(invoke('tables.import', { path: tablePath, yes }))
    if (refusal) expect(refusal.note.remedies.map(({ setting }) => setting)).toContain('yes')
    return !refusal
  }

  async function someExam() {
    const patient = pick([...cohort.patients.values()])
    const exam = pick(patient.exams)
    touched.add(patient.code)
    const viewed = await invoke('viewing.exam', { patient: patient.code, exam: exam.name })
    return { patient, exam, viewed, patientId: viewed.patient.id, examId: viewed.exam.id }
  }

  function addVersion({ masks }: ModelledExam, reader: string, voxels: Uint8Array) {
    masks.set(reader, { voxels, versions: (masks.get(reader)?.versions ?? 0) + 1 })
  }

  /** A new visit shows the values that hold for the whole patient, and never any others. */
  async function addExam(patient: ModelledPatient, name: string, scan: Int16Array) {
    const viewed = await invoke('viewing.exam', { patient: patient.code, exam: name })
    const { exams } = await invoke('cohorts.patient', { patientId: viewed.patient.id })
    const { kps: _, ...values } = valuesOf(exams.find((own) => own.name === name))
    for (const earlier of patient.exams) expect(earlier.values).toMatchObject(values)
    const exam: ModelledExam = { name, scan, values, edited: new Set(), masks: new Map() }
    patient.exams.splice(visits.indexOf(name), 0, exam)
    return exam
  }

  async function importScans(chosen = [pick(codes)], yes = chance(0.6)) {
    const [rows, given] = [[], []]
    for (const code of chosen) {
      const name = pick(visits)
      const exam = cohort.patients.get(code)?.exams.find((own) => own.name === name)
      const scan = exam && chance(0.7) ? exam.scan : newScan()
      const mask = exam && chance(0.7) ? exam.importedMask : newMask()
      const kps = exam ? newValue.kps() : pick([60, 100])
      const [flair, maskFile] = [await imageFile(scan), await imageFile(mask)]
      rows.push({ patient: code, exam: name, flair, mask: maskFile, kps })
      given.push({ code, name, exam, scan, mask, kps })
      if (cohort.patients.has(code)) touched.add(code)
    }
    if (!(await imports(rows, yes))) return
    for (const { code, name, exam: stored, scan, mask, kps } of given) {
      if (stored && stored.scan !== scan) expect(yes, 'a scan is replaced only on a yes').toBe(true)
      if (!cohort.patients.has(code))
        cohort.patients.set(code, { code, exclusion: null, exams: [] })
      const exam = stored ?? (await addExam(cohort.patients.get(code)!, name, scan))
      if (mask !== exam.importedMask) addVersion(exam, '', mask)
      Object.assign(exam, { scan, importedMask: mask })
      if (!exam.edited.has('kps')) exam.values.kps = kps
      touched.add(code)
    }
  }

  async function importValues(
    patients = [...cohort.patients.values()].filter((_, n) => n === 0 || chance(0.2)),
    yes = chance(0.6),
  ) {
    const rows = patients.map(({ code }) => ({
      patient: code,
      age: newValue.age(),
      grade: newValue.grade(),
    }))
    for (const { code } of patients) touched.add(code)
    if (!(await imports(rows, yes))) return
    patients.forEach(({ exams }, n) => {
      for (const name of ['age', 'grade'])
        if (!exams.some(({ edited }) => edited.has(name)))
          for (const { values } of exams) values[name] = rows[n][name]
    })
  }

  async function edit() {
    const { patient, exam, patientId, examId } = await someExam()
    const variable = pick(Object.keys(newValue))
    const value = chance(0.1) ? null : newValue[variable]()
    const [ofExam, everyExam] = [chance(0.5), chance(0.5)]
    const earlier = await invoke('cohorts.history', { patientId })
    const whose = { patientId, examId: ofExam ? examId : null, everyExam }
    const typed = typeof value === 'string' ? value.toLowerCase() : value
    const refusal = await refusalOf(
      variable === 'overall'
        ? invoke('cohorts.setSurvival', { ...whose, value })
        : invoke('cohorts.setValue', { ...whose, variable, value: typed }),
    )
    const held = ({ values }: ModelledExam) => JSON.stringify(values[variable] ?? null)
    const differ = new Set(patient.exams.map(held)).size > 1
    expect(refusal !== null).toBe(differ && !ofExam && !everyExam)
    if (refusal) return

    const changed = (ofExam ? [exam] : patient.exams).filter(
      (own) => held(own) !== JSON.stringify(value),
    )
    const history = await invoke('cohorts.history', { patientId })
    const added = history.slice(0, history.length - earlier.length)
    expect(new Set(added.map(({ before, after }) => JSON.stringify([before, after])))).toEqual(
      new Set(changed.map(({ values }) => JSON.stringify([values[variable] ?? null, value]))),
    )
    for (const { values, edited } of changed) {
      edited.add(variable)
      if (value === null) delete values[variable]
      else values[variable] = value
    }
  }

  async function exclude() {
    const { patient, patientId } = await someExam()
    patient.exclusion = chance(0.25) ? pick(['Motion', 'Consent withdrawn']) : null
    await invoke('cohorts.exclude', { patientIds: [patientId], reason: patient.exclusion })
  }

  /** Makes a subset, excludes or includes one of its patients, or removes it. */
  async function changeSubset() {
    const name = pick(['north', 'south'])
    const members = cohort.subsets.get(name)
    const { rows } = await invoke('cohorts.listing', { cohort: members && name })
    if (!members) {
      const chosen = rows.filter((_, n) => n === 0 || chance(0.4))
      await invoke('cohorts.createSubset', { name, patientIds: chosen.map(({ id }) => id) })
      cohort.subsets.set(name, new Map(chosen.map(({ code }) => [code, null])))
    } else if (rows.length === 0 || chance(0.15)) {
      await invoke('cohorts.removeSubset', { cohort: name })
      cohort.subsets.delete(name)
    } else {
      const [{ id, code }, reason] = [pick(rows), pick(['Too young', null])]
      const refusal = await refusalOf(
        invoke('cohorts.exclude', { cohort: name, patientIds: [id], reason }),
      )
      const isExcludedAtHome = cohort.patients.get(code)!.exclusion !== null
      expect(refusal !== null).toBe(reason === null && isExcludedAtHome)
      if (!refusal) members.set(code, reason)
      touched.add(code)
    }
  }

  /** The runs that go with a patient are those that the preview named, and no others. */
  async function deletePatient() {
    if (cohort.patients.size < 10) return importScans()
    const { patient, patientId } = await someExam()
    const request = { patientIds: [patientId] }
    const { runs } = await invoke('workspace.previewDeletion', request)
    const refusal = await refusalOf(invoke('workspace.deletePatients', request))
    expect(refusal !== null, 'refused while a run is under way').toBe(underWay.length > 0)
    if (refusal) return
    for (const [runId, { held, measured }] of runPatients) {
      const goes = runs.some(({ id }) => id === runId)
      if (!held.includes(patient)) expect(goes).toBe(false)
      else if (measured.includes(patient.code)) expect(goes).toBe(true)
      if (goes) for (const known of [runStates, runFeatures, runPatients]) known.delete(runId)
    }
    for (const holder of [cohort.patients, ...cohort.subsets.values()]) holder.delete(patient.code)
    touchAll()
  }

  function touchAll() {
    touched.clear()
    for (const code of cohort.patients.keys()) touched.add(code)
  }

  async function judge() {
    const { patient, exam, examId } = await someExam()
    const verdict = pick(['accepted', 'accepted', 'mend', 'mend', 'excluded', null])
    const refusal = await refusalOf(invoke('viewing.judge', { examId, verdict, note: 'Artefact' }))
    const isBarred = patient.exclusion !== null && ['accepted', 'mend'].includes(verdict)
    expect(refusal !== null).toBe(isBarred || (verdict === 'accepted' && exam.draft !== undefined))
    if (verdict === 'excluded') patient.exclusion = 'Artefact'
  }

  /** As the editor does: a draft keeps its own labels, and a new drawing has the cohort's. */
  async function draw() {
    const { exam, viewed, examId } = await someExam()
    const reader = exam.draft?.reader ?? pick(['', 'AB'])
    const begun = (exam.draft ?? exam.masks.get(reader))?.voxels
    const voxels = begun && chance(0.4) ? begun : newMask(pick([labelValues, [2, 4], [4]]))
    const labels = (viewed.draft ?? viewed.cohort).labels.map((label) => ({ ...label, layer: 0 }))
    const header = { kind: 'tumour', reader, sequence: 'flair', labels }
    const ending = pick(['saveDraft', 'saveDraft', 'saveVersion', 'saveVersion', 'discardDraft'])
    const edits = ending === 'discardDraft' ? {} : { header, packed: pack(grid, [voxels]) }
    await invoke(`viewing.${ending}`, { examId, ...edits })
    exam.draft = ending === 'saveDraft' ? { reader, voxels } : undefined
    if (ending === 'saveVersion' && voxels !== exam.masks.get(reader)?.voxels)
      addVersion(exam, reader, voxels)
  }

  /** Names may be swapped between values, which must move no voxel. */
  async function name() {
    const names = ['necrosis', 'oedema', 'enhancing', 'cyst', 'core']
    const taken = labelValues.map((value) => [value, ...names.splice(random.integer(3), 1)])
    cohort.labelNames = Object.fromEntries(taken)
    await invoke('cohorts.nameLabels', { naming: cohort.labelNames })
    await someExam()
  }

  async function run() {
    if (underWay.length === 2) return finishRun()
    const expected = included(cohort)
      .map(({ code, exams: [first] }) => [code, first.values.grade, meanInMask(first).toFixed(6)])
      .filter(([, grade]) => grade !== undefined)
      .sort()
    const waiting = new Promise<() => void>((resolve) => (onRunWaiting = resolve))
    const ended = invoke('runs.start', { study }).catch((error) => error)
    const release = await Promise.race([waiting, ended])
    if (release instanceof Error) return expect(release.message).toMatch(/patients|class/)
    const { id: taskId, runId } = services.tasks.list().at(-1)!
    runStates.set(runId, 'running')
    const measured = expected.map(([code]) => code as string)
    runPatients.set(runId, { held: [...cohort.patients.values()], measured })
    underWay.push({ taskId, runId, release, ended, expected })
  }

  /** A run gives the cohort as it was when the run began. */
  async function finishRun() {
    if (underWay.length === 0) return run()
    const [{ runId, release, ended, expected }] = underWay.splice(0, 1)
    release()
    expect(await ended).toMatchObject({ id: runId })
    const featuresPath = join(path, 'runs', String(runId), 'features.csv')
    const measured = csvIn(featuresPath).map((row) => {
      const [, mean] = Object.entries(row).find(([column]) => /mean/.test(column))!
      return [row.sample, row.class, Number(mean).toFixed(6)]
    })
    expect(measured).toEqual(expected)
    runStates.set(runId, 'done')
    runFeatures.set(runId, readFileSync(featuresPath, 'utf8'))
  }

  async function cancel() {
    if (underWay.length === 0) return run()
    const [{ taskId, runId, ended }] = underWay.splice(random.integer(underWay.length), 1)
    await invoke('tasks.cancel', { id: taskId })
    await ended
    runStates.set(runId, 'cancelled')
  }

  async function exportAll() {
    const [tablePath, masksPath] = [newPath('.csv'), newPath('-masks')]
    await invoke('cohorts.export', { path: tablePath })
    const cells = ({ age = '', grade = '', kps = '', survival_days = '', event = '' }) =>
      [age, grade, kps, survival_days, event].join()
    const asRow = ({ overall, ...row }) =>
      overall ? { ...row, survival_days: overall.days, event: Number(overall.event) } : row
    expect(csvIn(tablePath).map((row) => [row.patient, cells(row)])).toEqual(
      included(cohort)
        .sort((a, b) => a.code.localeCompare(b.code))
        .flatMap(({ code, exams }) => exams.map(({ values }) => [code, cells(asRow(values))])),
    )
    await invoke('cohorts.exportSegmentations', { path: masksPath, format: 'nii.gz' })
    const masks = maskFilesOf(cohort, masksPath)
    expect(readdirSync(masksPath).sort()).toEqual(masks.map((mask) => basename(mask.path)).sort())
    for (const mask of masks)
      expect((await readVolume(mask.path)).voxels.join(), mask.path).toBe(mask.voxels.join())
  }

  async function restart() {
    await services.close()
    for (const { runId } of underWay.splice(0)) runStates.set(runId, 'cancelled')
    services = start()
    await invoke('workspace.open', { path })
    if (chance(0.5)) await invoke('workspace.reclaim', { cache: chance(0.5) })
    touchAll()
  }

  await importScans(codes.slice(0, 11), true)
  await importValues([...cohort.patients.values()], true)
  const weighted = [
    [importScans, 14],
    [importValues, 6],
    [edit, 25],
    [exclude, 8],
    [changeSubset, 6],
    [deletePatient, 2],
    [judge, 8],
    [draw, 24],
    [name, 4],
    [run, 2],
    [finishRun, 2],
    [cancel, 2],
    [exportAll, 2],
    [restart, 2],
  ].flatMap(([action, weight]) => Array(weight).fill(action))

  /** Compares the patients whom the last action was about, and every run. A restart or a deletion compares all. */
  async function compare() {
    await expectStored(services, cohort, touched)
    await expectSubsets(services, cohort)
    touched.clear()
    const runs = await invoke('runs.list')
    expect(new Map(runs.map(({ id, state }) => [id, state]))).toEqual(runStates)
    for (const { state } of runs) endings.add(state)
    for (const [id, text] of runFeatures)
      expect(readFileSync(join(path, 'runs', String(id), 'features.csv'), 'utf8')).toBe(text)
  }
  return { next: () => pick(weighted), restart, compare, endings }
}

it.each(seeds)(
  'loses nothing, and changes nothing unasked, in 500 random actions (seed %s)',
  { timeout: 600_000 },
  async (seed) => {
    const { next, restart, compare, endings } = await randomUser(seed)
    const actions = [...Array.from({ length: actionCount }, next), restart]
    for (const [n, action] of actions.entries()) {
      try {
        await action()
        await compare()
      } catch (error) {
        error.message = `Action ${n + 1} (${action.name}): ${error.message}`
        throw error
      }
    }
    expect(endings).toEqual(new Set(['running', 'done', 'cancelled']))
  },
)
