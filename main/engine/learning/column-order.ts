import { base64 } from '../../../wasm/kernels/built/ranks'
import { type KernelMemory, memoryOf } from '../kernel'
import { order } from '../statistics/descriptive'

/** What wasm/kernels/ranks.ts exports. */
interface Kernel {
  orderByCounting(values: number, count: number, keys: number, order: number): void
}

/** Up to this many rows, comparing every pair in the kernel is quicker than sorting. */
const MOST_COUNTED = 128
const ROOM = MOST_COUNTED + 16

function orderer({ kernel, floats, integers }: KernelMemory<Kernel>): typeof columnOrder {
  const copy = floats(ROOM)
  const [keys, sorted] = [ROOM, ROOM].map(integers)
  const [copyAt, keysAt, sortedAt] = [copy, keys, sorted].map((own) => own.byteOffset)
  return (values, rows) => {
    copy.set(values)
    kernel.orderByCounting(copyAt, values.length, keysAt, sortedAt)
    for (let i = 0; i < rows.length; i++) rows[i] = sorted[i]
    return rows
  }
}

let orderByCounting: typeof columnOrder | undefined

/** The same as `order`, for the thousands of short columns that the folds of a small cohort sort. */
export function columnOrder(values: Float64Array, rows: Int32Array): Int32Array {
  if (values.length > MOST_COUNTED) return order(values, rows)
  orderByCounting ??= orderer(memoryOf<Kernel>(base64)(16 * ROOM))
  return orderByCounting(values, rows)
}
