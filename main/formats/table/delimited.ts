import Papa from 'papaparse'
import { InputError } from '../../contract/errors'
import { checkLimit } from './limits'
import { replacementCharacter } from './table'

/** In order of preference: a comma within the cells of the others is far commoner than the reverse. */
const delimiters = ['\t', ';', ',', '|']
const sampledRows = 50
const sampledCharacters = 4_000_000

/** The delimiter that gives the most rows of one width, and of two such, the wider rows. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, sampledCharacters)
  let best = { delimiter: ',', rows: 0, width: 0 }
  for (const delimiter of delimiters.filter((candidate) => sample.includes(candidate))) {
    const { data } = Papa.parse<string[]>(sample, {
      delimiter,
      newline: '\n',
      preview: sampledRows,
    })
    const widths = data.map((row) => row.length).filter((width) => width > 1)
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

function occurrences(text: string, character: string): number {
  let count = 0
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++
  return count
}

/** The cells of a CSV or TSV file, empty rows included. */
export function parseDelimited(
  path: string,
  bytes: Uint8Array,
): { rows: string[][]; delimiter: string; notes: string[] } {
  const decoded = new TextDecoder().decode(bytes)
  if (decoded.includes('\0'))
    throw new InputError(`${path} is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.`)
  // Excel's own hint, sep=;, leaves an empty row so that the others keep their numbers.
  const hint = /^"?sep=(.)"?(?=[\r\n])/i.exec(decoded)
  const text = decoded.slice(hint?.[0].length).replace(/\r\n?/g, '\n')
  const delimiter = hint?.[1] ?? delimiterOf(text)
  checkLimit(path, 'rows', occurrences(text, '\n'))
  checkLimit(path, 'cells', occurrences(text, delimiter))
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' })
  if (errors.length > 0) {
    throw new InputError(
      `${path}, row ${(errors[0].row ?? 0) + 1}: a quotation mark is not closed, or has text after it. Mend that cell.`,
    )
  }
  const unreadable = text.includes(replacementCharacter)
  const note = `The file is not UTF-8, so some characters read as ${replacementCharacter}. To keep them, save it as "CSV UTF-8" or as .xlsx.`
  return { rows: data, delimiter, notes: unreadable ? [note] : [] }
}
