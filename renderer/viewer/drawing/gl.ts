import { type Camera, type Object3D, WebGLRenderer } from 'three'

let renderer: WebGLRenderer | undefined

/**
 * Draws a scene on a pane's 2D canvas. All panes share one WebGL context, since a context is slow
 * to make and a page may have only a few.
 */
export function drawScene(target: CanvasRenderingContext2D, scene: Object3D, camera: Camera): void {
  renderer ??= new WebGLRenderer({ antialias: false })
  const { width, height } = target.canvas
  const { domElement } = renderer
  if (domElement.width !== width || domElement.height !== height) {
    renderer.setSize(width, height, false)
  }
  renderer.render(scene, camera)
  target.drawImage(domElement, 0, 0)
}
