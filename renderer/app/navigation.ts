import { create } from 'zustand'
import type { ViewerTarget } from '../viewer/target'

export type ScreenName = 'cohort' | 'review' | 'study' | 'results' | 'models'

export interface Navigation {
  readonly screen: ScreenName
  /** The cohort that screens work on. Null means the first. */
  readonly cohortId: number | null
  /** The run that Results shows. Null means the newest. */
  readonly runId: number | null
  /** The patient in the viewer, which covers the screen until it is closed. */
  readonly viewing: ViewerTarget | null
  /** The menu requested an import, and the Cohort screen has not handled it yet. */
  readonly importAsked: boolean
  /** A remedy requested this study setting, and the Study screen has not shown it yet. */
  readonly askedSetting: string | null
}

const start: Navigation = {
  screen: 'cohort',
  cohortId: null,
  runId: null,
  viewing: null,
  importAsked: false,
  askedSetting: null,
}

export const useNavigation = create<Navigation>(() => start)

export function goTo(screen: ScreenName, along: Partial<Navigation> = {}): void {
  useNavigation.setState({ screen, viewing: null, ...along })
}

export function openViewer(viewing: ViewerTarget): void {
  useNavigation.setState({ viewing })
}

export function closeViewer(): void {
  useNavigation.setState({ viewing: null })
}

export function resetNavigation(): void {
  useNavigation.setState(start)
}
