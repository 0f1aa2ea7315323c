const focusable = ':is(input, select, textarea, button):not([disabled], [tabindex="-1"])'

/** Frames to wait for a control on a screen that is still being drawn. */
const maxFrames = 60

/** The length of the longest prefix of `path` in an element's `data-setting`. 0 if it is hidden. */
function matchOf(element: HTMLElement, path: string): number {
  const lengths = (element.dataset.setting ?? '')
    .split(' ')
    .map((own) => (own === path || path.startsWith(`${own}.`) ? own.length : 0))
  return element.checkVisibility() ? Math.max(...lengths) : 0
}

/**
 * The best match in the nearest ancestor that has any. In a tie, a control wins over its group or
 * tab.
 */
function findControl(places: readonly Element[], path: string): HTMLElement | undefined {
  for (const place of places) {
    const marked = [...place.querySelectorAll<HTMLElement>('[data-setting]')]
    const best = Math.max(0, ...marked.map((element) => matchOf(element, path)))
    if (best === 0) continue
    const found = marked.filter((element) => matchOf(element, path) === best)
    return found.find((element) => !element.matches('.disclosure, [role=tab]')) ?? found[0]
  }
  return undefined
}

export function ancestorsOf({ parentElement }: Element): Element[] {
  return parentElement ? [parentElement, ...ancestorsOf(parentElement)] : []
}

/** Opens the tabs and groups that hide a setting's control, scrolls to it and gives it the focus. */
export async function reveal(path: string, places: readonly Element[]): Promise<void> {
  for (let frame = 0; frame < maxFrames; frame++) {
    await new Promise(requestAnimationFrame)
    const control = findControl(places, path)
    if (!control) continue
    const closed = control.matches('[role=tab]')
      ? control.ariaSelected === 'false' && control
      : control.querySelector<HTMLElement>(':scope > .row > .disclosure-title[aria-expanded=false]')
    if (closed) {
      closed.click()
      continue
    }
    control.scrollIntoView({ block: 'center' })
    const target = control.matches(focusable)
      ? control
      : control.querySelector<HTMLElement>(focusable)
    target?.focus()
    const outlineColor = [getComputedStyle(control).getPropertyValue('--accent'), 'transparent']
    const outline = {
      outlineColor,
      outlineStyle: ['solid', 'solid'],
      outlineOffset: ['3px', '3px'],
    }
    control.animate(outline, { duration: 2000, easing: 'ease-in' })
    return
  }
}
