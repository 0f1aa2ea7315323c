import type { JobInput, JobOutput } from '../../contract/jobs'
import type { QualityScore } from '../../contract/preprocessing'
import {
  preparationSteps,
  type StepName,
  type StepResult,
} from '../../contract/preprocessing-steps'
import { type DerivedEntry, findDerived, saveDerived } from '../../store/queries/derived'
import type { Workspace } from '../../store/workspace'
import { contentKey } from '../content-key'
import type { Context } from '../context'

/** Where volumes and the results of steps are kept: a workspace, or a bare folder on a cluster. */
export interface Storage {
  readonly volumePath: (key: string) => string
  readonly find: <Result>(key: string) => Promise<Result | undefined>
  readonly save: (entry: DerivedEntry<unknown>) => Promise<void>
}

export function workspaceStorage(workspace: Workspace): Storage {
  return {
    volumePath: workspace.volumePath,
    find: (key) => findDerived(workspace, key),
    save: (entry) => saveDerived(workspace, entry),
  }
}

/** Runs the steps of one exam, or recalls them, and gathers what they found. */
export class Steps {
  readonly quality: QualityScore[] = []
  readonly notes = new Set<string>()

  constructor(
    private readonly context: Context,
    private readonly storage: Storage,
    private readonly examId: number | null,
  ) {}

  /** `keys` name the step's volumes. The `key` returned names the volume it wrote, if it wrote one. */
  async run<Name extends StepName>(
    name: Name,
    keys: JobInput<Name>['paths'],
    params: JobInput<Name>['params'],
    sequence = '',
  ): Promise<JobOutput<Name> & { key: string | null }> {
    const { context, storage, examId } = this
    const key = contentKey(`${name}/${preparationSteps[name].version}`, { keys, params })
    let result = await storage.find<StepResult>(key)
    if (!result) {
      const paths = Object.entries<string | undefined>(keys).map(([role, volume]) => [
        role,
        volume && storage.volumePath(volume),
      ])
      result = await context.run(name, {
        paths: Object.fromEntries(paths) as unknown,
        params,
        outputPath: storage.volumePath(key),
        resourcesPath: context.session.resourcesPath,
      } as JobInput<Name>)
      await storage.save({ key, examId, result, volumeKeys: result.written ? [key] : [] })
    }
    // A field after the spread would give each object a hidden class of its own, twice its size.
    for (const finding of result.findings ?? []) this.quality.push({ sequence, ...finding })
    return { ...(result as JobOutput<Name>), key: result.written ? key : null }
  }
}
