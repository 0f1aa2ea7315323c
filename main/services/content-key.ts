import { createHash, hash } from 'node:crypto'
import { open } from 'node:fs/promises'

function withSortedKeys(_key: string, value: unknown): unknown {
  // JSON would write NaN, Infinity and -Infinity all as null.
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value)
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

/**
 * The cache key of a derived result: a hash of the algorithm and its version (`n4/1`), the keys of
 * its inputs, and its settings. Raise the version whenever the algorithm's output changes.
 */
export function contentKey(algorithm: `${string}/${number}`, inputs: unknown): string {
  return hash('sha256', JSON.stringify([algorithm, inputs], withSortedKeys)).slice(0, 32)
}

/**
 * Hashes a file through one reused buffer. A stream's chunks would pile up in memory until garbage
 * collection.
 */
export async function sha256Of(path: string): Promise<string> {
  const [sum, buffer, file] = [createHash('sha256'), Buffer.alloc(1 << 18), await open(path)]
  try {
    for (;;) {
      const { bytesRead } = await file.read(buffer)
      if (bytesRead === 0) return sum.digest('hex')
      sum.update(buffer.subarray(0, bytesRead))
    }
  } finally {
    await file.close()
  }
}
