// How `npm run bench:window` takes and keeps its times.
import type { Locator, Page } from '@playwright/test'

const times = new Map<string, number[]>()

export function record(name: string, ms: number) {
  times.set(name, [...(times.get(name) ?? []), ms])
  if (process.env.VERBOSE) console.log(name, Math.round(ms))
}

export function printTimes() {
  for (const [name, all] of times) {
    const sorted = all.map(Math.round).sort((a, b) => a - b)
    console.log(`${name.padEnd(36)} median ${sorted[sorted.length >> 1]} ms (${sorted.join(', ')})`)
  }
}

/** Every action comes after a pause, as a person's would. */
const pauseMs = 1000

/** From a click, in the page's own time, to the frame after `count` elements match. */
export async function timeClick(target: Locator, selector: string, count = 1, type = 'click') {
  await target.page().waitForTimeout(pauseMs)
  return target.evaluate(
    async (element, { selector, count, type }) => {
      const start = performance.now()
      element.dispatchEvent(new MouseEvent(type, { bubbles: true }))
      do await new Promise(requestAnimationFrame)
      while (document.querySelectorAll(selector).length < count)
      await new Promise(requestAnimationFrame)
      return performance.now() - start
    },
    { selector, count, type },
  )
}

/**
 * From the start of an action until it has ended, the viewer is no longer busy and the page is drawn.
 * This includes the driver's own delay, which is some tens of milliseconds.
 */
export async function timeAction(page: Page, act: () => Promise<unknown>) {
  await page.waitForTimeout(pauseMs)
  const start = performance.now()
  await act()
  await page.evaluate(async () => {
    do await new Promise(requestAnimationFrame)
    while (document.querySelector('.busy-sign span'))
    await new Promise(requestAnimationFrame)
  })
  return performance.now() - start
}
