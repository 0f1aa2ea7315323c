// Float64 SIMD loops for image filters. Imports its memory, which the caller sizes up front.
// Addresses and strides are in bytes.
export { addProduct } from './arithmetic/block'
export { convolveRow, convolveRows } from './filtering/convolve'
export { fourier } from './filtering/fourier'
export { listPairs, prepareHaralick, slideHaralick } from './filtering/haralick'
export { project } from './filtering/project'
export { copyRows, moveRows, recurse } from './filtering/recursive'
export { countBelow, writeShares } from './filtering/window-counts'
export { widenFloat32, widenInt16, widenUint16 } from './filtering/widen'
