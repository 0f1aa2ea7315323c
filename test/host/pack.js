/**
 * Writes a structured-clone value as JSON text, or with `unpack` reads it back. Playwright's own
 * transport drops maps and sets, and is slow on large tables. Also runs in the page, as source.
 */
export function pack(value, unpack = false) {
  if (unpack) {
    const revive = (item) => {
      if (typeof item !== 'object' || item === null) return item
      for (const key of Object.keys(item)) item[key] = revive(item[key])
      const { $type, data } = item
      if ($type === undefined) return item
      if ($type === 'undefined') return undefined
      if ($type === 'Number' || $type === 'BigInt') return globalThis[$type](data)
      if (!$type.endsWith('Array')) return new globalThis[$type](data)
      const text = atob(data)
      const bytes = new Uint8Array(text.length)
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i)
      return new globalThis[$type](bytes.buffer)
    }
    return revive(JSON.parse(value))
  }
  return JSON.stringify(value, function (key, item) {
    const original = this[key]
    if (item === undefined) return { $type: 'undefined' }
    if (typeof item === 'bigint') return { $type: 'BigInt', data: String(item) }
    if (typeof item === 'number' && !Number.isFinite(item)) {
      return { $type: 'Number', data: String(item) }
    }
    if (original instanceof Date) return { $type: 'Date', data: item }
    if (item instanceof Map || item instanceof Set) {
      return { $type: item.constructor.name, data: [...item] }
    }
    if (!ArrayBuffer.isView(original)) return item
    const bytes = new Uint8Array(original.buffer, original.byteOffset, original.byteLength)
    let text = ''
    for (let at = 0; at < bytes.length; at += 8192) {
      text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192))
    }
    return { $type: original[Symbol.toStringTag], data: btoa(text) }
  })
}
