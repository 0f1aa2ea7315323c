import { invoke } from '../../api/invoke'
import { showDone } from '../../components/feedback/toasts'

/**
 * Saves the panes as they are on screen. Neither the picture nor its file name identifies the
 * patient.
 */
export async function savePicture(panes: HTMLElement, isSynthetic: boolean): Promise<void> {
  const whole = panes.getBoundingClientRect()
  const scaled = (pixels: number): number => Math.round(pixels * devicePixelRatio)
  const picture = new OffscreenCanvas(scaled(whole.width), scaled(whole.height))
  const context = picture.getContext('2d', { alpha: false })
  for (const canvas of panes.querySelectorAll('canvas')) {
    const { left, top } = canvas.getBoundingClientRect()
    context?.drawImage(canvas, scaled(left - whole.left), scaled(top - whole.top))
  }
  if (context && isSynthetic) {
    Object.assign(context, {
      font: `${scaled(12)}px sans-serif`,
      fillStyle: '#ffffff',
      textAlign: 'right',
    })
    context.fillText('Synthetic data', picture.width - scaled(12), picture.height - scaled(32))
  }
  const path = await invoke('shell.saveFile', {
    title: 'Save a picture',
    name: 'picture.png',
    filters: [{ name: 'PNG', extensions: ['png'] }],
    contents: new Uint8Array(await (await picture.convertToBlob()).arrayBuffer()),
  })
  if (path) showDone(`Saved ${path}`)
}
