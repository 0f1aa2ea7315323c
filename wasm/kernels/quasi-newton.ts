// The vector arithmetic of limited-memory BFGS. main/engine/learning/minimise.ts is the only caller.
// Vectors are f64, and `bytes` long: a multiple of 32.
// Imports its memory, and uses none of it for itself.
export { combine, dot } from './arithmetic/vectors'
