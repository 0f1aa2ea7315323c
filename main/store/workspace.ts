export interface Workspace {
  readonly path: string
  readonly close: () => Promise<void>
}
