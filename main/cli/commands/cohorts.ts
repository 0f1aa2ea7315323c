import type { Command } from 'commander'

export function addCohortCommands(_program: Command): void {}
