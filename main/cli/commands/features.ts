import type { Command } from 'commander'

export function addFeatureCommands(_program: Command): void {}
