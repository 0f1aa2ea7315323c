import { invoke } from '../../api/invoke'

export const tableExtensions = ['csv', 'tsv', 'txt', 'xlsx']

export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

export async function chooseFile(
  title: string,
  name: string,
  extensions: string[],
): Promise<string | undefined> {
  return (await invoke('shell.chooseFiles', { title, filters: [{ name, extensions }] })).at(0)
}

/** `stem` is the user's text, so it is first made safe as a file name on any system. */
export function chooseSavePath(
  title: string,
  stem: string,
  extension: string,
): Promise<string | null> {
  const name = `${stem.replace(/[^\p{L}\p{N} _-]+/gu, '-').slice(0, 100)}.${extension}`
  const filters = [{ name: extension.toUpperCase(), extensions: [extension] }]
  return invoke('shell.chooseSavePath', { title, name, filters })
}
