import { type ReactNode, useState } from 'react'
import { isStudySetting } from '../../main/rules/study-settings'
import { type Handler, Remedies } from '../components/remedies/scope'
import { CareDialog } from '../screens/cohort/care-dialog'
import { goTo, useNavigation } from './navigation'

/** Handles the remedies that lead to another screen, wherever their messages appear. */
export function RemediesElsewhere({ children }: { children: ReactNode }): ReactNode {
  const [caring, setCaring] = useState(false)
  const screen = useNavigation((state) => state.screen)
  const handler: Handler = ({ setting, call }) => {
    if (call === 'workspace.check') return caring ? undefined : { open: () => setCaring(true) }
    // On other screens, a name such as `labels` is a setting of an import or a prediction.
    const isOfStudy = isStudySetting(setting) && (screen === 'study' || screen === 'results')
    if (!isOfStudy || call !== undefined) return undefined
    return { open: () => goTo('study', { askedSetting: setting }) }
  }
  return (
    <Remedies by={handler}>
      {children}
      {caring && <CareDialog onClose={() => setCaring(false)} />}
    </Remedies>
  )
}
