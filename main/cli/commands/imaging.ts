import type { Command } from 'commander'

export function addImagingCommands(_program: Command): void {}
