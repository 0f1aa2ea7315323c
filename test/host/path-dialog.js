/** Runs in the page, in place of the native dialogs that Chromium will not lend: asks for a path. */
export function askInPage({ title, detail, value, buttons }) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties)
  const input = make('input', { value, ariaLabel: 'Path', className: 'input' })
  const options = make('datalist', { id: 'host-paths' })
  const form = make('form', { method: 'dialog', className: 'row wrap' })
  // The attribute keeps the app's own dialogs from taking the focus back.
  const dialog = make('dialog', { className: 'modal', style: 'width: 600px; padding: 18px' })
  dialog.dataset.reactAriaTopLayer = 'true'
  input.setAttribute('list', options.id)
  input.oninput = async () => {
    const paths = await window.__completePath(input.value)
    options.replaceChildren(...paths.map((path) => make('option', { value: path })))
  }
  form.append(
    make('h2', { textContent: title, style: 'width: 100%' }),
    ...(buttons ? [make('p', { textContent: detail, style: 'width: 100%' })] : [input, options]),
    ...(buttons ?? ['Choose', 'Cancel']).map((label) =>
      make('button', { textContent: label, value: label, className: 'button' }),
    ),
  )
  dialog.append(form)
  document.body.append(dialog)
  dialog.showModal()
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove()
      if (buttons) resolve([dialog.returnValue])
      else resolve(dialog.returnValue === 'Choose' ? [input.value] : [])
    }
  })
}
