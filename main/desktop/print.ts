import { randomUUID } from 'node:crypto'
import { access } from 'node:fs/promises'
import { BrowserWindow } from 'electron'
import { printOrigin } from './addresses'
import { confined } from './lockdown'

/** The file behind each address of the print origin, for as long as it is being printed. */
export const reportsInPrint = new Map<string, string>()

/** Prints an HTML report from a hidden window that has no preload and may run no script. */
export async function printToPdf(reportPath: string): Promise<Uint8Array> {
  // A page that says "not found" would print just as well.
  await access(reportPath)
  const address = `/${randomUUID()}`
  const window = new BrowserWindow({ show: false, webPreferences: confined })
  reportsInPrint.set(address, reportPath)
  try {
    await window.loadURL(printOrigin + address)
    return await window.webContents.printToPDF({
      pageSize: 'A4',
      preferCSSPageSize: true,
      printBackground: true,
    })
  } finally {
    reportsInPrint.delete(address)
    window.destroy()
  }
}
