import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Convention } from '../../main/engine/editing/slices'

interface Preferences {
  readonly theme: 'dark' | 'light'
  readonly convention: Convention
}

/** Settings of this computer, not of a workspace. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: 'dark', convention: 'radiological' }), {
    name: 'preferences',
  }),
)

export function switchTheme(): void {
  usePreferences.setState(({ theme }) => ({ theme: theme === 'dark' ? 'light' : 'dark' }))
}

function applyTheme({ theme }: Preferences): void {
  document.documentElement.dataset.theme = theme
}

applyTheme(usePreferences.getState())
usePreferences.subscribe(applyTheme)
