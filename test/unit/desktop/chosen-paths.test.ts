import { join, resolve, sep } from 'node:path'
import { expect, it } from 'vitest'
import * as z from 'zod'
import { api } from '../../../main/contract/api'
import { userPath } from '../../../main/contract/api/call'
import { shellCalls } from '../../../main/contract/shell'
import { ChosenPaths } from '../../../main/desktop/chosen-paths'

const folder = resolve('study', 'scans')
const chosen = new ChosenPaths()
chosen.admit(folder)

it('admits a chosen folder and what is in it', () => {
  for (const path of [folder, join(folder, 'a', 'b.nii'), join(folder, '..hidden')]) {
    expect(() => chosen.check({ path, name: '/not/a/path/key' })).not.toThrow()
  }
})

it('refuses its parent, its namesakes, ways out of it and relative paths, at any depth', () => {
  for (const path of [resolve('study'), `${folder}2`, `${folder}${sep}..${sep}x`, 'study/scans']) {
    for (const input of [{ path }, { outPath: path }, { mask: [{ tablePaths: [folder, path] }] }]) {
      expect(() => chosen.check(input)).toThrow('was not chosen')
    }
  }
})

it('refuses a request that contains itself', () => {
  const loop: Record<string, unknown> = {}
  loop.next = loop
  expect(() => chosen.check(loop)).toThrow('nested too deeply')
})

it('finds every path of every call by its key', () => {
  const keys = new Set<string>()
  for (const { input } of Object.values({ ...api, ...shellCalls })) {
    z.toJSONSchema(input, {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, path }) {
        if (zodSchema._zod.def !== userPath._zod.def) return
        keys.add(String(path[path.lastIndexOf('properties') + 1]))
      },
    })
  }
  expect(keys).toContain('outPath')
  for (const key of keys) expect(() => chosen.check({ [key]: resolve('x') }), key).toThrow()
})
