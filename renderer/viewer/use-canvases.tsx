import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from 'react'
import type { Size } from './pane-geometry'

interface Canvases {
  /** For the element that the canvases fill. */
  readonly paneRef: RefObject<HTMLDivElement | null>
  readonly size: Size
  readonly canvases: ReactNode
  /** The image canvas, and above it the annotation canvas, which can be redrawn without WebGL. */
  readonly contexts: readonly [CanvasRenderingContext2D, CanvasRenderingContext2D] | null
}

export function useCanvases(): Canvases {
  const paneRef = useRef<HTMLDivElement>(null)
  const [{ size, contexts }, setState] = useState<Pick<Canvases, 'size' | 'contexts'>>({
    size: { width: 1, height: 1 },
    contexts: null,
  })
  useLayoutEffect(() => {
    const pane = paneRef.current as HTMLDivElement
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const [width, height] = [contentRect.width, contentRect.height].map((n) => Math.max(1, n))
      const [picture, writing] = [...pane.querySelectorAll('canvas')].map((canvas) => {
        canvas.width = Math.ceil(width * devicePixelRatio)
        canvas.height = Math.ceil(height * devicePixelRatio)
        return canvas.getContext('2d') as CanvasRenderingContext2D
      })
      setState({ size: { width, height }, contexts: [picture, writing] })
    })
    observer.observe(pane)
    return () => observer.disconnect()
  }, [])
  const canvases = (
    <>
      <canvas />
      <canvas />
    </>
  )
  return { paneRef, size, canvases, contexts }
}
