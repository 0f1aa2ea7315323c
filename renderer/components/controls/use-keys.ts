import { useEffect, useEffectEvent } from 'react'

/** Where a key is the user's text, or belongs to something that is open above the screen. */
const busyPlaces =
  'input:not([type=checkbox], [type=range], [type=radio]), textarea, .popover, .modal'

/**
 * A screen's own shortcuts, for as long as it is shown. Keys are named as `KeyboardEvent.key` names
 * them, with letters in capitals; `Ctrl+` (Cmd on a Mac) and `Ctrl+Shift+` may go before.
 */
export function useKeys(actions: Readonly<Record<string, (() => unknown) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event
    if (event.defaultPrevented || (target instanceof Element && target.closest(busyPlaces))) return
    // AltGr, which many keyboards need for brackets, arrives as Ctrl and Alt.
    const held = (ctrlKey && !altKey) || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}` : ''
    const action = actions[held + (key.length === 1 ? key.toUpperCase() : key)]
    // A letter that is held down would otherwise give its verdict on one exam after another.
    if (!action || (event.repeat && !held && /^[a-z]$/i.test(key))) return
    event.preventDefault()
    action()
  })
  useEffect(() => {
    const listening = new AbortController()
    document.addEventListener('keydown', (event) => onKey(event), { signal: listening.signal })
    return () => listening.abort()
  }, [])
}
