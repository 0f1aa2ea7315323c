import type { Size } from '../pane-geometry'

export type Point = readonly [x: number, y: number]

/** Panes are black in both themes, as images are read on black. */
export const inks = { text: '#d5dce4', marker: '#ffd479', cursor: '#62c3dc80', sketch: '#ffffff' }

/** Draws on a cleared canvas, in CSS pixels. */
export class Pen {
  constructor(
    readonly context: CanvasRenderingContext2D,
    { width, height }: Size,
  ) {
    context.reset()
    context.scale(context.canvas.width / width, context.canvas.height / height)
  }

  text(text: string, [x, y]: Point, align: CanvasTextAlign, ink = inks.text): void {
    const { context } = this
    const font = `${ink === inks.marker ? '600 13px' : '11.5px'} 'Inter Variable', sans-serif`
    Object.assign(context, { font, textAlign: align, textBaseline: 'middle', lineJoin: 'round' })
    Object.assign(context, { fillStyle: ink, strokeStyle: '#000000c0', lineWidth: 3 })
    context.strokeText(text, x, y)
    context.fillText(text, x, y)
  }

  line(points: readonly Point[], ink: string): void {
    this.context.beginPath()
    for (const point of points) this.context.lineTo(...point)
    this.stroke(ink)
  }

  circle(centre: Point, radius: number, ink: string): void {
    this.context.beginPath()
    this.context.arc(...centre, radius, 0, 2 * Math.PI)
    this.stroke(ink)
  }

  private stroke(strokeStyle: string): void {
    Object.assign(this.context, { strokeStyle, lineWidth: 1 }).stroke()
  }
}
