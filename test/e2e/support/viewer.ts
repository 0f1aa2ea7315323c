import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { writeBallHeads } from '../../support/ball-head'
import { type App, expect } from './app'

export async function reviewBallHeads(
  app: App,
  folder: string,
  patients: Parameters<typeof writeBallHeads>[1],
) {
  await app.createWorkspace(join(folder, 'workspace'))
  const path = await app.admit(await writeBallHeads(folder, patients))
  await app.call('cohorts.importManifest', { path })
  await app.menu('review')
}

export const paneOf = (page: Page, plane: string) =>
  page.getByRole('application', { name: new RegExp(`^${plane}`) })

export async function openExam(page: Page, code: string) {
  await page.getByRole('option', { name: code }).dblclick()
  await expect(paneOf(page, 'Sagittal').locator('[data-drawn]')).toBeVisible()
}

interface PixelTest {
  /** 0 is red, and 1 is green. */
  readonly channel?: number
  readonly level: number
  /** Only grey pixels, or only coloured ones. By default both. */
  readonly isGrey?: boolean
}

/** The middle and the edges of a pane's pixels that are lighter than a level, from its top left. */
export function findPixels(pane: Locator, wanted: PixelTest) {
  return pane.locator('[data-drawn]').evaluate(async (canvas: HTMLCanvasElement, wanted) => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))
    const { width, height } = canvas
    // Chromium warns of repeated reads from a canvas that was not made for them.
    const copy = new OffscreenCanvas(width, height).getContext('2d')!
    copy.drawImage(canvas, 0, 0)
    const { data } = copy.getImageData(0, 0, width, height)
    const scale = canvas.getBoundingClientRect().width / width
    const found = { x: 0, y: 0, count: 0, left: Infinity, right: 0, top: Infinity, bottom: 0 }
    for (let at = 0; at < width * height; at++) {
      if (data[4 * at + (wanted.channel ?? 0)] <= wanted.level) continue
      if (wanted.isGrey === (data[4 * at] !== data[4 * at + 2])) continue
      const [x, y] = [scale * (at % width), scale * Math.floor(at / width)]
      found.x += x + scale / 2
      found.y += y + scale / 2
      found.count++
      found.left = Math.min(found.left, x)
      found.right = Math.max(found.right, x + scale)
      found.top = Math.min(found.top, y)
      found.bottom = Math.max(found.bottom, y + scale)
    }
    return { ...found, x: found.x / found.count, y: found.y / found.count }
  }, wanted)
}

export async function middleOfGrey(pane: Locator, level: number) {
  const { x, y } = await findPixels(pane, { level, isGrey: true })
  return { x, y }
}

/** Presses at one point of a pane and moves to another. The caller lets go. */
export async function pressAndMove(pane: Locator, from: number[], to: number[]) {
  const { mouse } = pane.page()
  const { x, y } = (await pane.boundingBox())!
  await mouse.move(x + from[0], y + from[1])
  await mouse.down()
  await mouse.move(x + to[0], y + to[1])
}

export async function drag(pane: Locator, from: number[], to: number[]) {
  await pressAndMove(pane, from, to)
  await pane.page().mouse.up()
}

export const lesionLevel = 150
export const headLevel = 30
