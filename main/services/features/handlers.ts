import type { featureCalls } from '../../contract/api/features'
import { InputError } from '../../contract/errors'
import type { JobOutput } from '../../contract/jobs'
import type { BatchRow } from '../../contract/jobs/features'
import { about } from '../../contract/messages'
import type { Context, Handlers } from '../context'
import { eachCase } from '../each-case'
import { notesOn } from './notes'

async function readParams(
  context: Context,
  path?: string,
): Promise<JobOutput<'features.readParams'>> {
  const params = await context.run('features.readParams', { path })
  params.notes.forEach((note) => context.note(note))
  return params
}

function formatOf(format?: 'csv' | 'json', outPath = ''): 'csv' | 'json' {
  return format ?? (/\.json$/i.test(outPath) ? 'json' : 'csv')
}

function subjectOf({ number }: BatchRow): string {
  return `Row ${number}`
}

export const featureHandlers: Handlers<typeof featureCalls> = {
  async 'features.extract'(context, { paramsPath, format, outPath, ...subject }) {
    const { names, ...params } = await readParams(context, paramsPath)
    if (outPath) await context.run('features.checkOutput', { path: outPath })
    const vector = await context.run('features.extract', { ...subject, params })
    notesOn(vector).forEach((note) => context.note(note))
    const text = await context.run('features.write', {
      // The paths are left out, since they often hold the patient's name.
      header: [],
      names,
      rows: [{ cells: [], values: vector.values }],
      format: formatOf(format, outPath),
      flat: true,
      path: outPath,
    })
    return { text }
  },

  async 'features.extractBatch'(
    context,
    { batchPath, paramsPath, label, maskPlacement, format, outPath },
  ) {
    const [{ names, ...params }, { header, rows, notes }] = await Promise.all([
      readParams(context, paramsPath),
      context.run('features.readBatch', { path: batchPath }),
    ])
    notes.forEach((note) => context.note(note))
    const taken = new Set(names)
    const clash = header.find((name) => taken.has(name))
    if (clash)
      throw new InputError(
        `${batchPath} already has a column ${clash}. Remove its feature columns first.`,
      )
    if (outPath) {
      const read = rows.flatMap(({ case: row }) =>
        typeof row === 'string' ? [] : [row.imagePath, row.maskPath, row.brainPath],
      )
      await context.run('features.checkOutput', { path: outPath, inputPaths: read })
    }
    const results = await eachCase(context, 'Extracting', rows, subjectOf, async (row) => {
      if (typeof row.case === 'string') throw new InputError(row.case)
      const vector = await context.run('features.extract', {
        ...row.case,
        label: row.case.label ?? label,
        maskPlacement,
        params,
      })
      notesOn(vector).forEach((note) => context.note(about(subjectOf(row), note)))
      return vector.values
    })
    const text = await context.run('features.write', {
      header,
      names,
      rows: results.map((result) => ({ cells: result.case.cells, values: result.value ?? null })),
      format: formatOf(format, outPath),
      flat: false,
      path: outPath,
    })
    return { text }
  },

  async 'features.maps'(context, { paramsPath, ...request }) {
    const params = await readParams(context, paramsPath)
    const { paths, notes } = await context.run(
      'features.maps',
      { ...request, params },
      (done, total) => {
        context.progress('Mapping', done, total)
      },
    )
    notes.forEach((note) => context.note(note))
    return { paths }
  },
}
