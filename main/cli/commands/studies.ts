import type { Command } from 'commander'

export function addStudyCommands(_program: Command): void {}
