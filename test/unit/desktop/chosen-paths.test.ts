import { join, resolve, sep } from 'node:path'
import { expect, it } from 'vitest'
import * as z from 'zod'
import { api } from '../../../main/contract/api'
import { fileToWrite, pathsIn, pathToRead } from '../../../main/contract/api/paths'
import { shellCalls } from '../../../main/contract/shell'
import { ChosenPaths } from '../../../main/desktop/chosen-paths'

const folder = resolve('study', 'scans')
const chosen = new ChosenPaths()
chosen.admit(folder)
const schema = z.object({
  name: z.string(),
  path: pathToRead.describe('A table.').optional(),
  outPath: z.union([z.number(), fileToWrite]),
  mask: z.array(z.object({ tablePaths: z.array(pathToRead).default([]) })),
})

it('admits a chosen folder and what is in it', () => {
  for (const path of [folder, join(folder, 'a', 'b.nii'), join(folder, '..hidden')]) {
    expect(() => chosen.check(schema, { path, name: '/not/a/path/key' })).not.toThrow()
  }
})

it('refuses its parent, its namesakes, ways out of it and relative paths, at any depth', () => {
  for (const path of [resolve('study'), `${folder}2`, `${folder}${sep}..${sep}x`, 'study/scans']) {
    for (const input of [{ path }, { outPath: path }, { mask: [{ tablePaths: [folder, path] }] }]) {
      expect(() => chosen.check(schema, input)).toThrow('was not chosen')
    }
  }
})

it('finds every path of every call by its tag', () => {
  const found: string[] = []
  for (const [name, { input }] of Object.entries({ ...api, ...shellCalls })) {
    z.toJSONSchema(input, {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, path }) {
        const key = String(path[path.lastIndexOf('properties') + 1])
        if (zodSchema._zod.def.type !== 'string' || !/^paths?$|Paths?$/.test(key)) return
        const value = path.reduceRight<unknown>((inner, step, at) => {
          if (path[at - 1] === 'properties') return { [step]: inner }
          return step === 'items' ? [inner] : inner
        }, 'somewhere')
        expect(pathsIn(input, value), `${key} of ${name}`).toHaveLength(1)
        found.push(key)
      },
    })
  }
  expect(found).toContain('outPath')
})
