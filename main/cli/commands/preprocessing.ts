import type { Command } from 'commander'

export function addPreprocessingCommands(_program: Command): void {}
