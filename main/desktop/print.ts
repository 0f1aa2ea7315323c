import { randomUUID } from 'node:crypto'
import { access } from 'node:fs/promises'
import { BrowserWindow } from 'electron'
import { printOrigin } from './addresses'
import { securePreferences } from './lockdown'

/** The reports being printed: each file's path, by its address in the print origin. */
export const reportsInPrint = new Map<string, string>()

/** Prints an HTML report from a hidden window that has no preload and may run no script. */
export async function printToPdf(reportPath: string): Promise<Uint8Array> {
  // Fail if the report is missing. Otherwise the "not found" page would be printed.
  await access(reportPath)
  const address = `/${randomUUID()}`
  const window = new BrowserWindow({ show: false, webPreferences: securePreferences })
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
