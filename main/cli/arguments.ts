import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'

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
