import { bridge, invoke } from '../api/invoke'
import { isAllStored, mayLeaveWorkspace } from '../viewer/drafts'

bridge.subscribe(({ type }) => {
  if (type !== 'closing') return
  void mayLeaveWorkspace().then((agreed) => invoke('shell.answerClosing', { agreed }))
})

// A browser's tab closes without asking the shell.
window.addEventListener('beforeunload', (event) => isAllStored() || event.preventDefault())
