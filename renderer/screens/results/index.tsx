import { ChartSpline, CircleAlert, Hourglass } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { studyCalls } from '../../../main/contract/api/studies'
import type { RunSummary } from '../../../main/contract/run'
import type { Task } from '../../../main/contract/tasks'
import { useAction, useCall } from '../../api/hooks'
import { useTasks } from '../../api/tasks'
import { goTo, useNavigation } from '../../app/navigation'
import { Button } from '../../components/controls/button'
import { EmptyState } from '../../components/layout/empty-state'
import { Loaded } from '../../components/feedback/loaded'
import { Screen } from '../../components/layout/screen'
import { TaskProgress } from '../../components/feedback/task-progress'
import { DescriptionView } from './description-view'
import './results.css'
import { RunActions } from './run-actions'
import { useRunAgain } from './run-again'
import { RunList } from './run-list'
import { RunView } from './run-view'

const runTitles = (['runs.start', 'runs.repeat', 'runs.resume'] as const).map(
  (name) => studyCalls[name].task,
)

const toStudy = (
  <Button variant="primary" onPress={() => goTo('study')}>
    Go to Study
  </Button>
)

function Running({ task }: { task: Task | undefined }): ReactNode {
  const cancel = useAction('tasks.cancel')
  const progress = task && (
    <div className="stack run-progress">
      <TaskProgress task={task} />
      <Button onPress={() => cancel.mutate({ id: task.id })}>Cancel the run</Button>
    </div>
  )
  return (
    <EmptyState icon={Hourglass} title="The study is running" actions={progress}>
      You can keep working while it runs. If you cancel, what has been measured is kept for the next
      run.
    </EmptyState>
  )
}

function Unfinished({ run }: { run: RunSummary }): ReactNode {
  const { state, fault, cohortId } = run
  const { edit, resume } = useRunAgain(run)
  const actions = (
    <>
      <Button variant="primary" isDisabled={cohortId === null} onPress={resume}>
        Resume
      </Button>
      <Button onPress={edit}>Edit its study</Button>
    </>
  )
  return (
    <EmptyState
      icon={CircleAlert}
      title={state === 'failed' ? 'This run failed' : 'This run was cancelled'}
      actions={actions}
    >
      {state === 'failed' && <span className="selectable">{fault} </span>}
      What it had measured is kept, so a new run of its study carries on from there.
    </EmptyState>
  )
}

export function ResultsScreen(): ReactNode {
  const list = useCall('runs.list', {})
  const runId = useNavigation((state) => state.runId)
  const [tab, setTab] = useState('summary')
  const tasks = useTasks().filter(
    ({ state, title }) => state === 'running' && runTitles.includes(title),
  )
  // A run appears in the list a little after its task starts, so refetch then.
  const { refetch } = list
  const begun = tasks.map((task) => task.runId).join()
  useEffect(() => void refetch(), [begun, refetch])
  const runs = list.data?.toSorted((a, b) => b.id - a.id) ?? []
  const run = runs.find(({ id }) => id === runId) ?? runs.at(0)
  const finished = run?.state === 'done' ? { id: run.id } : null
  const details = useCall('runs.get', finished)
  // Fetch these now, in parallel. The run's view would otherwise ask only after the details arrive.
  const facts = useCall('reports.facts', finished)
  const unlisted = tasks.findLast((task) => !runs.some(({ id }) => id === task.runId))
  const task = (runId === null && unlisted) || tasks.find((task) => task.runId === run?.id)
  const isRunning = run?.state === 'running' || task !== undefined
  // A new run opens on its headline.
  if (isRunning && tab !== 'summary') setTab('summary')
  return (
    <Screen title="Results" flush actions={run && <RunActions run={run} />}>
      <Loaded query={list}>
        {() => (
          <div className="split">
            {run && (
              <RunList runs={runs} shown={run.id} waiting={details.isLoading || facts.isLoading} />
            )}
            <div className="detail">
              {isRunning ? (
                <Running task={task} />
              ) : !run ? (
                <EmptyState icon={ChartSpline} title="No results yet" actions={toStudy}>
                  Choose a template on the Study screen and run it. Every run is kept here.
                </EmptyState>
              ) : run.state === 'done' ? (
                <Loaded query={details}>
                  {(data) =>
                    data.results ? (
                      <RunView key={data.id} run={data} runs={runs} tab={tab} onTab={setTab} />
                    ) : (
                      <DescriptionView key={data.id} run={data} tab={tab} onTab={setTab} />
                    )
                  }
                </Loaded>
              ) : (
                <Unfinished run={run} />
              )}
            </div>
          </div>
        )}
      </Loaded>
    </Screen>
  )
}
