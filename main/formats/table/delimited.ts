import { isUtf8 } from 'node:buffer'
import { InputError } from '../../contract/errors'
import { DelimitedSheet } from './delimited-sheet'
import type { Sheet } from './sheet'
import { replacementCharacter } from './table'
import type { TextMemory } from './text-memory'

/**
 * In order of preference. Commas often occur inside the cells of other formats, so the comma comes
 * late.
 */
const delimiters = ['\t', ';', ',', '|']
const sample = { rows: 50, bytes: 4_000_000 }

/** The delimiter that gives the most rows of equal width. In a tie, the wider rows win. */
function delimiterOf(sheet: DelimitedSheet): string {
  let best = { delimiter: ',', rows: 0, width: 0 }
  for (const delimiter of delimiters) {
    sheet.split(delimiter, sample)
    const lengths = Array.from({ length: sheet.rowCount }, (_, row) => sheet.lengthOf(row))
    const widths = lengths.filter((width) => width > 1)
    for (const width of new Set(widths)) {
      // Rows may leave out their empty last cells, but none is wider than the header.
      const rows = widths.slice(widths.indexOf(width)).filter((other) => other <= width).length
      if (rows > best.rows || (rows === best.rows && width > best.width && delimiter !== ',')) {
        best = { delimiter, rows, width }
      }
    }
  }
  return best.delimiter
}

/** The cells of a CSV or TSV file. */
export function parseDelimited(
  path: string,
  memory: TextMemory,
): { sheet: Sheet; delimiter: string; notes: string[] } {
  const { bytes } = memory
  if (bytes.includes(0))
    throw new InputError(`${path} is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.`)
  // Skip any byte order mark and Excel's hint `sep=;`. The hint leaves an empty row, so that row
  // numbers stay right.
  const [preamble, hint] = /^\ufeff*(?:"?sep=([^"\r\n\ufffd])"?(?=[\r\n]))?/i.exec(
    bytes.toString('utf8', 0, 32),
  ) ?? ['']
  const sheet = new DelimitedSheet(path, memory, Buffer.byteLength(preamble))
  const delimiter = hint || delimiterOf(sheet)
  sheet.split(delimiter)
  if (sheet.badRow !== undefined) {
    throw new InputError(
      `${path}, row ${sheet.badRow + 1}: a quotation mark is not closed, or has text after it. Correct that cell.`,
    )
  }
  const unreadable = !isUtf8(bytes) || bytes.includes(replacementCharacter)
  const note = `The file is not UTF-8, so some characters read as ${replacementCharacter}. To keep them, save it as "CSV UTF-8" or as .xlsx.`
  return { sheet, delimiter, notes: unreadable ? [note] : [] }
}
