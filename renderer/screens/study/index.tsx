import { FlaskConical, FolderOpen, LayoutTemplate, Save } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Study } from '../../../main/contract/study'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { CohortSelect, useCohort } from '../../app/cohort-choice'
import { goTo } from '../../app/navigation'
import { Button } from '../../components/controls/button'
import { Dialog } from '../../components/layout/dialog'
import { EmptyState } from '../../components/layout/empty-state'
import { chooseFile, chooseSavePath } from '../../components/files/file-dialogs'
import { Loaded } from '../../components/feedback/loaded'
import { Screen } from '../../components/layout/screen'
import { showDone } from '../../components/feedback/toasts'
import { useKeys } from '../../components/controls/use-keys'
import { Designer } from './designer'
import { useDraft } from './draft'
import './study.css'
import { Templates } from './templates'

export function StudyScreen(): ReactNode {
  const cohort = useCohort()
  const listing = useCall('cohorts.listing', cohort ? { cohort: cohort.id } : null, {
    keepPrevious: true,
  })
  const { study: draft, edit, replace, markKept } = useDraft()
  const [choosing, setChoosing] = useState(false)
  const { mutate: start } = useWork(async (study: Study) => {
    if (await replace(study)) setChoosing(false)
  })
  const { mutate: open } = useWork(async () => {
    const path = await chooseFile('Open a study file', 'Study files', ['yaml', 'yml', 'json'])
    if (path) await replace(await invoke('studies.read', { path }))
  })
  const { mutate: save } = useWork(async (study: Study) => {
    const path = await chooseSavePath('Save the study', study.name, 'yaml')
    if (!path) return
    await invoke('studies.save', { path, study })
    markKept(study)
    showDone(`Saved ${path}.`)
  })
  useKeys({ 'Ctrl+S': () => draft && save(draft) })

  if (cohort === null) {
    const action = (
      <Button variant="primary" onPress={() => goTo('cohort', { importAsked: true })}>
        Import patients…
      </Button>
    )
    return (
      <Screen title="Study">
        <EmptyState icon={FlaskConical} title="A study needs patients" actions={action}>
          Import scans first. Each template then says whether it fits them.
        </EmptyState>
      </Screen>
    )
  }
  const controls = (
    <>
      <CohortSelect />
      <span className="muted truncate">{draft?.name}</span>
    </>
  )
  const actions = (
    <>
      {draft && (
        <Button icon={LayoutTemplate} onPress={() => setChoosing(true)}>
          Templates…
        </Button>
      )}
      <Button icon={FolderOpen} onPress={() => open()}>
        Open…
      </Button>
      {draft && (
        <Button icon={Save} onPress={() => save(draft)}>
          Save…
        </Button>
      )}
    </>
  )
  return (
    <Screen title="Study" flush={!!draft} controls={controls} actions={actions}>
      <Loaded query={listing}>
        {(data) =>
          draft ? (
            <Designer study={draft} listing={data} onChange={edit} />
          ) : (
            <div className="stack study-start">
              <h2>Start from a template</h2>
              <p className="muted">
                Each is a whole study, from preprocessing to validation. Every part of it can be
                changed.
              </p>
              <Templates listing={data} onChoose={start} />
            </div>
          )
        }
      </Loaded>
      {choosing && listing.data && (
        <Dialog title="Start from a template" width={980} onClose={() => setChoosing(false)}>
          <Templates listing={listing.data} onChoose={start} />
        </Dialog>
      )}
    </Screen>
  )
}
