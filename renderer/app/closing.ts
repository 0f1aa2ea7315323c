import { bridge, invoke } from '../api/invoke'
import { isAllStored, mayLeaveWorkspace } from '../viewer/drafts'
import { hasUnsaved, mayDiscardOnLeaving } from './unsaved'

bridge.subscribe(({ type }) => {
  if (type !== 'closing') return
  void mayLeaveWorkspace()
    .then((stored) => stored && mayDiscardOnLeaving('window'))
    .then((agreed) => invoke('shell.answerClosing', { agreed }))
})

// A browser's tab closes without asking the shell.
window.addEventListener('beforeunload', (event) => {
  if (!isAllStored() || hasUnsaved()) event.preventDefault()
})
