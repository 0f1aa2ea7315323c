import { writeAtomically } from '../../formats/write-atomically'
import { documentHtml, type ReportDocument } from '../../report/document'
import { fontCss } from './fonts'

export function writeDocument(path: string, report: ReportDocument): Promise<void> {
  return writeAtomically(path, documentHtml(report, fontCss))
}
