import { describe, expect, test } from 'vitest'
import { Cancelled, InputError } from '../../../main/contract/errors'
import { contentKey } from '../../../main/services/content-key'
import { eachCase } from '../../../main/services/each-case'
import { TaskList } from '../../../main/services/tasks/task-list'
import { WorkerPool } from '../../../main/services/workers/pool'

function manualPool(size) {
  const workers = []
  const pool = new WorkerPool((listeners) => {
    const worker = {
      ...listeners,
      jobs: [],
      killed: false,
      answer: (value) => listeners.onMessage({ type: 'reply', reply: { ok: true, value } }),
    }
    workers.push(worker)
    return { send: ({ input }) => worker.jobs.push(input), kill: () => (worker.killed = true) }
  }, size)
  const run = (input, options = {}) =>
    pool.run('job', input, { signal: new AbortController().signal, urgent: false, ...options })
  return { pool, workers, run }
}

describe('the worker pool', () => {
  test('runs no more jobs at once than its size, and reuses workers', async () => {
    const { workers, run } = manualPool(2)
    const results = Promise.all([run('a'), run('b'), run('c')])
    expect(workers.map(({ jobs }) => jobs)).toEqual([['a'], ['b']])
    workers[1].answer(2)
    workers[1].answer(3)
    workers[0].answer(1)
    expect(await results).toEqual([1, 2, 3])
    expect(workers).toHaveLength(2)
  })

  test('retires only its idle workers, and starts others when they are needed', async () => {
    const { pool, workers, run } = manualPool(2)
    const results = [run('a'), run('b')]
    workers[0].answer(1)
    pool.retireIdle()
    expect(workers.map(({ killed }) => killed)).toEqual([true, false])
    workers[0].onExit('SIGKILL')
    results.push(run('c'))
    workers[1].answer(2)
    workers[2].answer(3)
    expect(await Promise.all(results)).toEqual([1, 2, 3])
  })

  test('gives an urgent job a spare worker, which the batch does not then take', () => {
    const { workers, run } = manualPool(1)
    void run('a')
    void run('b')
    void run('view', { urgent: true })
    workers[1].answer()
    expect(workers.map(({ jobs }) => jobs)).toEqual([['a'], ['view']])
  })

  test('cancelling kills the worker and drops the jobs that wait, and no others', async () => {
    const { workers, run } = manualPool(1)
    const controller = new AbortController()
    const mine = [run('a', { signal: controller.signal }), run('b', { signal: controller.signal })]
    const other = run('c')
    controller.abort()
    for (const job of mine) await expect(job).rejects.toBeInstanceOf(Cancelled)
    expect(workers.map(({ jobs, killed }) => [jobs, killed])).toEqual([
      [['a'], true],
      [['c'], false],
    ])
    workers[1].answer('done')
    expect(await other).toBe('done')
  })

  test('a crash fails its own job alone', async () => {
    const { workers, run } = manualPool(1)
    const [first, second] = [run('a'), run('b')]
    workers[0].onExit('SIGKILL')
    await expect(first).rejects.toThrow(/stopped \(SIGKILL\)/)
    workers[1].answer('fine')
    expect(await second).toBe('fine')
  })

  test('bad input stays bad input across the process boundary', async () => {
    const { workers, run } = manualPool(1)
    const job = run('a')
    workers[0].onMessage({
      type: 'reply',
      reply: { ok: false, fault: { kind: 'input', message: 'No.' } },
    })
    await expect(job).rejects.toBeInstanceOf(InputError)
    expect(workers[0].killed).toBe(false)
  })
})

test('one failed case is listed, and the others finish in order', async () => {
  const tasks = new TaskList()
  const results = await tasks.track('Batch', (controls) =>
    eachCase(
      { ...controls, session: { workerCount: 2 } },
      'Working',
      [1, 2, 3],
      String,
      async (n) => {
        if (n === 2) throw new InputError('Unreadable.')
        return 10 * n
      },
    ),
  )
  expect(results.map(({ value }) => value)).toEqual([10, undefined, 30])
  expect(tasks.list()).toMatchObject([
    { state: 'done', done: 3, total: 3, failures: [{ subject: '2', message: 'Unreadable.' }] },
  ])
})

test('a content key follows the values, not the order of keys', () => {
  expect(contentKey('a/1', { x: 1, y: [2] })).toBe(contentKey('a/1', { y: [2], x: 1 }))
  const keys = [null, NaN, Infinity, 0].map((x) => contentKey('a/1', { x }))
  expect(new Set([...keys, contentKey('a/2', { x: 0 })]).size).toBe(5)
})
