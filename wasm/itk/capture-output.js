/* global Module */
// The itk-wasm runtime collects a pipeline's output through these hooks.
for (const [print, stream] of [
  ['print', 'Stdout'],
  ['printErr', 'Stderr'],
]) {
  let text = ''
  Module[print] = (line) => (text += `${line}\n`)
  Module[`resetModule${stream}`] = () => (text = '')
  Module[`getModule${stream}`] = () => text
}
