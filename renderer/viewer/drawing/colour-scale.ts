import type { View } from '../view'

/** Nine even stops of viridis (van der Walt and Smith), which grows steadily lighter. */
// prettier-ignore
export const mapColours = [
  '#440154', '#472d7b', '#3b528b', '#2c728e', '#21918c', '#28ae80', '#5ec962', '#addc30', '#fde725',
]

export const regionColour = '#ff7ad9'

/** These differ from the labels' default colours. */
const regionColours = [regionColour, '#5ee6ff', '#b79bff', '#ffb27a', '#a6f28f', '#ffffff']

export function regionColourOf({ overlays }: Pick<View, 'overlays'>, name: string): string {
  const place = overlays?.items.findIndex((item) => item.name === name) ?? 0
  return regionColours[Math.max(place, 0) % regionColours.length]
}
