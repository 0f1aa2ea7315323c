// Draws a stroke, prints the draft that Gyrus then writes by itself, and kills Gyrus.
// It is a process of its own because the host runs Gyrus in the process that starts it.
import { writeSync } from 'node:fs'
import { centredGrid } from '../../support/ball-head'
import { expect, startApp, startHostBrowser } from './app'
import { openExam, paneOf, reviewBallHeads } from './viewer'

const folder = process.argv[2]
const app = await startApp(await startHostBrowser(), folder, { onProblem: console.error })
const grid = centredGrid([44, 50, 28], [3, 3, 4])
await reviewBallHeads(app, folder, [{ code: 'First', grid, labelled: false }])
await openExam(app.page, 'First')
const axial = paneOf(app.page, 'Axial')
await axial.press('b')
await app.page.getByRole('slider', { name: 'Diameter' }).waitFor()
await axial.click()

const draft = async () => (await app.call('viewing.exam', { patient: 'First' })).draft
await expect.poll(draft, { timeout: 30_000 }).not.toBeNull()
const { box } = await app.call('viewing.labels', { key: (await draft())!.key })
writeSync(1, JSON.stringify(box))
app.kill()
process.exit()
