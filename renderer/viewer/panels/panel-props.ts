import type { ViewedExam } from '../../../main/contract/viewing'
import type { Scene } from '../scene'
import type { ViewerTarget } from '../target'

export interface PanelProps {
  readonly viewed: ViewedExam
  readonly target: ViewerTarget
  readonly scene: Scene
}
