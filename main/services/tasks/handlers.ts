import type { taskCalls } from '../../contract/api/tasks'
import type { Handlers } from '../context'

export const taskHandlers: Handlers<typeof taskCalls> = {
  'tasks.list': ({ session }) => session.tasks.list(),
  'tasks.cancel': ({ session }, { id }) => {
    session.tasks.cancel(id)
  },
  'tasks.dismiss': ({ session }, { id }) => {
    session.tasks.dismiss(id)
  },
}
