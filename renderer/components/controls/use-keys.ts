import { useEffect, useEffectEvent } from 'react'

/** Elements in which shortcuts are off: text fields, popovers and dialogs. */
const typingPlaces =
  'input:not([type=checkbox], [type=range], [type=radio]), textarea, .popover, .modal'

/**
 * A screen's keyboard shortcuts, active while it is shown. Keys are named as in
 * `KeyboardEvent.key`, with letters in capitals, and an optional prefix `Ctrl+` (Cmd on a Mac) or
 * `Ctrl+Shift+`.
 */
export function useKeys(actions: Readonly<Record<string, (() => unknown) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event
    if (event.defaultPrevented || (target instanceof Element && target.closest(typingPlaces)))
      return
    // AltGr, which many keyboards need for brackets, arrives as Ctrl and Alt.
    const held = (ctrlKey && !altKey) || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}` : ''
    const action = actions[held + (key.length === 1 ? key.toUpperCase() : key)]
    // Ignore auto-repeat of a letter. Holding A would otherwise accept one exam after another.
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
