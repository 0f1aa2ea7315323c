import * as z from 'zod'
import type { Task } from '../tasks'
import { call } from './call'

const taskId = z.object({ id: z.int() })

export const taskCalls = {
  'tasks.list': call(z.object({})).returns<Task[]>(),
  'tasks.cancel': call(taskId).returns<void>(),
  'tasks.dismiss': call(taskId).returns<void>(),
}
