import { base64 } from '../../../wasm/kernels/built/delimited'
import { instantiate } from '../../engine/kernel'
import { limits } from './limits'
import { RUN_LENGTH } from './sheet'

interface Kernel {
  layOut(powers: number, greatestExponent: number): void
  findEnds(...args: number[]): number
  prefetch(start: number, end: number): number
  readNumbers(spans: number, count: number, mark: number, numbers: number, scratch: number): void
}

/** A file's bytes, where the kernel for CSV text can reach them, and the kernel's other arrays. */
export interface TextMemory {
  readonly kernel: Kernel
  /** From address 0. */
  readonly bytes: Buffer
  /** The start and end of each cell of a run, and its number. */
  readonly spans: Int32Array
  readonly numbers: Float64Array
  readonly scratch: Uint8Array
  /** The end offset of each cell, in the order of the text. */
  readonly ends: Uint32Array
}

const GREATEST_EXPONENT = 300
/** The kernel reads this far past the text. */
const SPILL = 128
/** What the kernel needs for each cell of a run. */
const SCRATCH_BYTES = 32

let powers: BigInt64Array | undefined

/**
 * For each power of ten, in ascending order: its leading 64 bits, and the binary exponent of the
 * last bit.
 */
function powersOfTen(): BigInt64Array {
  const table = new BigInt64Array(2 * (2 * GREATEST_EXPONENT + 1))
  for (let exponent = 0, power = 1n; exponent <= GREATEST_EXPONENT; exponent++, power *= 10n) {
    const bits = BigInt(power.toString(2).length)
    table.set([(1n << (bits + 63n)) / power, -bits - 63n], 2 * (GREATEST_EXPONENT - exponent))
    table.set([power >> (bits - 64n), bits - 64n], 2 * (GREATEST_EXPONENT + exponent))
  }
  return table
}

/**
 * Room for a file to be read into. A table is still in use while the next is read, so each gets a
 * separate memory.
 */
export function textMemory(byteCount: number): TextMemory {
  powers ??= powersOfTen()
  const maxCells = Math.min(byteCount, limits.cells + limits.rows + 1) + 1
  const tableBytes = powers.byteLength + (16 + SCRATCH_BYTES) * RUN_LENGTH
  const textBytes = 16 * Math.ceil((byteCount + SPILL) / 16)
  const [kernel, buffer] = instantiate<Kernel>(base64, textBytes + tableBytes + 4 * maxCells)
  const after = ({ byteOffset, byteLength }: ArrayBufferView): number => byteOffset + byteLength
  const ownPowers = new BigInt64Array(buffer, textBytes, powers.length)
  ownPowers.set(powers)
  kernel.layOut(ownPowers.byteOffset, GREATEST_EXPONENT)
  const spans = new Int32Array(buffer, after(ownPowers), 2 * RUN_LENGTH)
  const numbers = new Float64Array(buffer, after(spans), RUN_LENGTH)
  const scratch = new Uint8Array(buffer, after(numbers), SCRATCH_BYTES * RUN_LENGTH)
  const ends = new Uint32Array(buffer, after(scratch), maxCells)
  return { kernel, bytes: Buffer.from(buffer, 0, byteCount), spans, numbers, scratch, ends }
}

export function textMemoryOf(bytes: Uint8Array): TextMemory {
  const memory = textMemory(bytes.length)
  memory.bytes.set(bytes)
  return memory
}
