import { basename, dirname, join } from 'node:path'
import { app, type BrowserWindow, dialog, type FileFilter, type OpenDialogOptions } from 'electron'
import type { ChosenPaths } from './chosen-paths'

interface Question {
  readonly message: string
  readonly detail: string
  /** The label of the button that may lose work. */
  readonly confirmLabel: string
  /** The label of the safe button, which Enter and Esc press. */
  readonly cancelLabel: string
}

export async function confirm(
  window: BrowserWindow,
  { confirmLabel, cancelLabel, ...text }: Question,
): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    ...text,
    type: 'warning',
    buttons: [confirmLabel, cancelLabel],
    defaultId: 1,
    cancelId: 1,
  })
  return response === 0
}

/**
 * The system's file dialogs. macOS shows `message` and not `title`. `dontAddToRecent` keeps paths
 * out of Windows's recent documents, since a path may contain a patient's name.
 */
export class FileDialogs {
  /** By default, Electron starts every dialog in Downloads. */
  private folder = app.getPath('home')

  constructor(
    private readonly window: BrowserWindow,
    private readonly chosen: ChosenPaths,
  ) {}

  async open(
    title: string,
    properties: Required<OpenDialogOptions>['properties'],
    filters: FileFilter[] = [],
  ): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      title,
      message: title,
      filters,
      defaultPath: this.folder,
      properties: [...properties, 'dontAddToRecent'],
    })
    return filePaths.map((path) => this.take(path))
  }

  async save(title: string, name: string, filters: FileFilter[]): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      title,
      message: title,
      filters,
      defaultPath: join(this.folder, basename(name)),
      properties: ['createDirectory', 'showOverwriteConfirmation', 'dontAddToRecent'],
    })
    return canceled ? null : this.take(filePath)
  }

  private take(path: string): string {
    this.folder = dirname(path)
    return this.chosen.admit(path)
  }
}
