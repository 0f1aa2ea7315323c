import { useEffect, useEffectEvent } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { showError } from '../components/feedback/toasts'
import { fittingOverlays, sequencesOnScreen } from './scene'
import { setView, useView, whileBusy } from './view'

/** Recomputes the overlays when the shown sequences differ from those that they were made for. */
export function useSyncedOverlays(viewed: ViewedExam): void {
  const view = useView()
  const sequences = sequencesOnScreen(viewed, view)
  const stale = fittingOverlays(viewed, view) ? null : view.overlays
  const remake = useEffectEvent((isWanted: () => boolean): void => {
    if (!stale) return
    whileBusy('Updating the overlay', () => stale.remake(sequences)).then(
      (made) => isWanted() && setView({ overlays: { ...made, remake: stale.remake } }),
      (error: Error) => {
        if (!isWanted()) return
        setView({ overlays: null, labelsShown: true })
        showError(error)
      },
    )
  })
  const shown = sequences.join()
  useEffect(() => {
    let isWanted = true
    remake(() => isWanted)
    return () => {
      isWanted = false
    }
  }, [stale, shown])
}
