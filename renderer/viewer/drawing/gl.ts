import { type Camera, type Object3D, WebGLRenderer } from 'three'
import { InputError } from '../../../main/contract/errors'
import { showError } from '../../components/feedback/toasts'

let renderer: WebGLRenderer | undefined

/**
 * Draws a scene on a pane's 2D canvas. All panes share one WebGL context, since a context is slow
 * to make and a page may have only a few.
 */
export function drawScene(target: CanvasRenderingContext2D, scene: Object3D, camera: Camera): void {
  try {
    renderer ??= new WebGLRenderer({ antialias: false })
  } catch {
    return showError(
      new InputError(
        'Scans cannot be shown, as WebGL 2 would not start. Update the graphics driver.',
      ),
    )
  }
  const { width, height } = target.canvas
  const { domElement } = renderer
  if (domElement.width !== width || domElement.height !== height) {
    renderer.setSize(width, height, false)
  }
  renderer.render(scene, camera)
  target.drawImage(domElement, 0, 0)
}
