import { resolve } from 'node:path'
import { InvalidArgumentError, Option } from 'commander'
import type { MaskPlacement } from '../rules/labels'

export interface GlobalOptions {
  readonly jobs?: number
  readonly seed?: number
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least) {
      throw new InvalidArgumentError(`Give a whole number, ${least} or more.`)
    }
    return Number(text)
  }
}

export function absolutePath(text: string): string {
  return resolve(text)
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '')
}

export function maskPlacementOption(): Option {
  return new Option(
    '--mask-placement <how>',
    "where headers leave a mask's place in doubt: take it voxel for voxel, or by its world coordinates, its qform or its sform",
  ).choices(['voxels', 'world', 'qform', 'sform'] satisfies MaskPlacement[])
}

/** For an option that may be a comma-separated list, be repeated, or both. */
export function moreNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...commaList(text)]
}
