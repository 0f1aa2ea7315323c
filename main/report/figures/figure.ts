export interface Theme {
  readonly ink: string
  readonly muted: string
  readonly rule: string
  readonly paper: string
  /** The Okabe-Ito palette. Colour is always combined with a dash, a symbol or a label. */
  readonly series: readonly string[]
}

export const printTheme: Theme = {
  ink: '#1a1a1a',
  muted: '#666666',
  rule: '#d9d9d9',
  paper: '#ffffff',
  series: ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#4d4d4d', '#8c6d31'],
}

/** Uses CSS variables, so a figure follows the window's theme without being redrawn. */
export const windowTheme: Theme = {
  ink: 'var(--text)',
  muted: 'var(--muted)',
  rule: 'var(--line-strong)',
  paper: 'var(--panel)',
  series: ['#2b8fd0', '#e06a10', '#0fa87c', '#cc79a7', '#d99a00', '#62bdee', '#8d949c', '#a8854a'],
}

/** Warnings that are drawn inside a figure, because it may be copied without its caption. */
export interface FigureMarks {
  readonly synthetic?: boolean
  readonly outOfDate?: boolean
}

export const outOfDateMark = 'Out of date: run the study again'

export interface Canvas extends FigureMarks {
  readonly document: Document
  readonly theme: Theme
}

export const sections = {
  cohort: 'Patients',
  performance: 'Performance',
  comparison: 'Models and arms compared',
  features: 'Features and fitted models',
  images: 'Images',
  quality: 'Quality review',
} as const
export type Section = keyof typeof sections

/** What a figure and a table have in common. */
export interface Exhibit {
  /** Unique within a report, and safe as a file name. */
  readonly id: string
  readonly title: string
  readonly caption: string
  readonly section: Section
}

export interface Figure extends Exhibit {
  /**
   * Draws one SVG that includes its legend. A sample's mark has the sample's name in
   * `data-patient`.
   */
  readonly render: (canvas: Canvas) => SVGSVGElement
}
