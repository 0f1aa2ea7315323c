import { fontFamily } from './figures/text'

export const stylesheet = `
@page {
  size: A4;
  margin: 16mm 15mm 18mm;
  @bottom-left { content: 'Gyrus: for research, not for diagnosis'; font: 7.5pt ${fontFamily}; color: #666 }
  @bottom-right { content: counter(page) ' of ' counter(pages); font: 7.5pt ${fontFamily}; color: #666 }
}
html { color-scheme: light; background: #fff; color: #1a1a1a; font: 9.5pt/1.45 ${fontFamily} }
body { max-width: 180mm; margin: 0 auto; overflow-wrap: anywhere; print-color-adjust: exact }
@media screen { html { zoom: 1.2 } body { padding: 12mm 5mm } }
h1 { font-size: 18pt; line-height: 1.2; margin: 0 0 4pt }
h2 { font-size: 13pt; margin: 20pt 0 6pt; padding-bottom: 2pt; border-bottom: 1pt solid }
h3 { font-size: 10.5pt; margin: 10pt 0 2pt }
.first-page > h3 { margin-top: 4pt }
h2, h3, caption { break-after: avoid }
li { break-inside: avoid }
p, ul { margin: 0 0 6pt }
ul { padding-left: 14pt }
a { color: #0060a0; text-decoration: none }
.subtitle, nav { color: #555 }
nav { margin-top: 6pt; font-size: 8.5pt }
nav a { margin-right: 10pt; display: inline-block }
.notice { margin: 0 0 6pt; padding: 4pt 8pt; border-left: 3pt solid #d55e00; background: #fdf1e7; color: inherit; font-weight: bold }
figure { margin: 12pt 0; break-inside: avoid }
.pair { display: flex; gap: 5mm; margin: 12pt 0; break-inside: avoid }
.pair > figure { flex: 1; min-width: 0; margin: 0 }
.first-page > figure { margin: 4pt 0 6pt }
@media print {
  .first-page { display: flex; flex-direction: column; min-height: 261mm; break-after: page; font-size: 9pt; line-height: 1.35 }
  .first-page > figure { display: contents }
  .first-page svg { flex: 1 1 0px; min-height: 30mm; max-height: max-content; width: 100%; margin-top: 2pt }
  .first-page figcaption { margin-bottom: 4pt }
  .first-page > nav { margin-top: auto; padding-top: 4pt; border-top: .5pt solid #ccc }
  .first-page + main > h2:first-child { margin-top: 0 }
}
svg { display: block; margin: 0 auto 4pt; max-width: 100%; max-height: 215mm; height: auto }
figcaption, caption { font-size: 8.5pt; text-align: left }
caption { padding-bottom: 3pt; break-inside: avoid }
table { width: 100%; margin: 12pt 0; border-collapse: collapse; font-size: 8pt; line-height: 1.3; border-bottom: 1pt solid }
.footnote { margin: -8pt 0 12pt; font-size: 8pt; white-space: pre-line; break-before: avoid }
table.short, tr { break-inside: avoid }
tbody tr:nth-child(-n + 3), tbody tr:nth-last-child(-n + 2) { break-before: avoid }
th, td { padding: 1.5pt 8pt 1.5pt 0; text-align: left; vertical-align: top }
th { border-top: 1pt solid; border-bottom: .5pt solid; vertical-align: bottom; overflow-wrap: normal }
td { border-top: .25pt solid #ddd; white-space: pre-wrap }
td.brief { overflow-wrap: normal }
.figures { text-align: right; padding: 1.5pt 0 1.5pt 8pt }
td.figures, td.tight { white-space: nowrap }
.figures + :not(.figures) { padding-left: 14pt }
`
