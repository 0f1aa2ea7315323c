import type { Command } from 'commander'

export function addAnalysisCommands(_program: Command): void {}
