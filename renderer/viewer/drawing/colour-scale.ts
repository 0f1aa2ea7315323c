/** Nine even stops of viridis (van der Walt and Smith), which grows steadily lighter. */
// prettier-ignore
export const mapColours = [
  '#440154', '#472d7b', '#3b528b', '#2c728e', '#21918c', '#28ae80', '#5ec962', '#addc30', '#fde725',
]

export const regionColour = '#ff7ad9'
