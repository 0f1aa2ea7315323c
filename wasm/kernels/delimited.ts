// Finds the cells of CSV text, and reads plain decimal numbers from its bytes. Either may look up to
// 64 bytes past the end of the text. formats/table/text-memory.ts describes the arrays.
// Imports its memory, and uses none of it for itself.
/* eslint-disable no-loss-of-precision -- AssemblyScript reads these literals as 64-bit integers. */

const LINE_FEED = 0x0a
const RETURN = 0x0d
const QUOTE = 0x22
const PLUS = 0x2b
const MINUS = 0x2d
const ZERO = 0x30
const LOWER_E = 0x65
const ZEROS: u64 = 0x3030303030303030

/** A bit for each of 16 bytes that may end a cell. */
function breaksAmong(at: usize, delimiters: v128): u64 {
  const bytes = v128.load(at)
  const lineEnds = v128.or(
    i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
    i8x16.eq(bytes, i8x16.splat(<i8>RETURN)),
  )
  return <u64>i8x16.bitmask(v128.or(lineEnds, i8x16.eq(bytes, delimiters)))
}

/**
 * From a cell that starts at `at`, writes where each cell ends, up to the end of the row or to a cell
 * that starts with a quotation mark. Returns how many it wrote, which is at least 1 and at most `room`.
 * The delimiter is a word of `size` bytes.
 */
export function findEnds(
  at: usize,
  end: usize,
  delimiter: u32,
  size: u32,
  ends: usize,
  room: i32,
): i32 {
  const delimiters = i8x16.splat(<i8>delimiter)
  const used = u32.MAX_VALUE >> (32 - 8 * size)
  let count = 0
  for (; at <= end; at += 64) {
    let breaks =
      inline.always(breaksAmong(at, delimiters)) |
      (inline.always(breaksAmong(at + 16, delimiters)) << 16) |
      (inline.always(breaksAmong(at + 32, delimiters)) << 32) |
      (inline.always(breaksAmong(at + 48, delimiters)) << 48)
    if (end - at < 64) breaks |= (<u64>1) << (end - at)
    for (; breaks !== 0; breaks &= breaks - 1) {
      const place = at + <usize>ctz(breaks)
      const endsRow = place === end || load<u8>(place) !== <u8>delimiter
      if (!endsRow && (load<u32>(place) & used) !== delimiter) continue
      store<usize>(ends + ((<usize>count) << 2), place)
      count++
      if (endsRow || count === room || load<u8>(place + size) === QUOTE) return count
    }
  }
  return count
}

/** By exponent from 0 to 19, a power of ten as u64. */
let wholePowers: usize = 0
/** By exponent, which may be negative: the leading 64 bits of that power of ten, and the power of two of the last. */
let powers: usize = 0
let greatestExponent = 0

export function layOut(wholePowersAt: usize, powersAt: usize, greatest: i32): void {
  wholePowers = wholePowersAt
  powers = powersAt + ((<usize>greatest) << 4)
  greatestExponent = greatest
}

/** Over 9 for any other byte. */
function digitAt(at: usize): u32 {
  return (<u32>load<u8>(at)) ^ ZERO
}

/** How many of the eight bytes of a word, less the digit 0 each, are digits before the first that is not. */
function digitCount(word: u64): usize {
  return (<usize>ctz((word | (word + 0x7676767676767676)) & 0x8080808080808080)) >> 3
}

/** The value of the first `count` digits of such a word. */
function valueOfDigits(word: u64, count: usize): u64 {
  // Two halves, since a shift by 64 would do nothing. Then neighbours join: in twos, fours and eights.
  const half = <u64>(32 - 4 * count)
  word = (word << half) << half
  word = ((word * (10 * 0x100 + 1)) >> 8) & 0x00ff00ff00ff00ff
  word = ((word * (100 * 0x10000 + 1)) >> 16) & 0x0000ffff0000ffff
  return (word * (<u64>10000 * 0x100000000 + 1)) >> 32
}

function highHalfOfProduct(a: u64, b: u64): u64 {
  const middle = (a >> 32) * (b & 0xffffffff) + (((a & 0xffffffff) * (b & 0xffffffff)) >> 32)
  const carry = (a & 0xffffffff) * (b >> 32) + (middle & 0xffffffff)
  return (a >> 32) * (b >> 32) + (middle >> 32) + (carry >> 32)
}

/**
 * The f64 that is nearest to whole × 10^exponent (Lemire, Software: Practice and Experience 51(8), 2021).
 * The product below falls short by less than 2, so it is NaN where that leaves the rounding in doubt.
 */
function nearest(whole: u64, exponent: i32): f64 {
  if (whole === 0) return 0
  const power = powers + (exponent << 4)
  const shift = clz(whole)
  const product = inline.always(highHalfOfProduct(whole << shift, load<u64>(power)))
  const dropped = 10 + (product >> 63)
  const half = (<u64>1) << (dropped - 1)
  const rest = product & (2 * half - 1)
  const biased = load<i64>(power, 8) + <i64>(dropped - shift) + (64 + 52 + 1023)
  if (half - rest < 2 || biased > 2045 || biased < 1) return NaN
  // The leading bit of the significand adds the last 1 to the exponent.
  return reinterpret<f64>(((<u64>(biased - 1)) << 52) + (product >> dropped) + <u64>(rest > half))
}

/** The signed whole number of at most three digits in `[at..end)`. Anything else gives one that is too great. */
function exponentIn(at: usize, end: usize): i32 {
  const sign = load<u8>(at)
  if (sign === MINUS || sign === PLUS) at++
  const word = load<u64>(at) ^ ZEROS
  if (at >= end || end - at > min(3, digitCount(word))) return i32.MAX_VALUE
  const size = <i32>valueOfDigits(word, end - at)
  return sign === MINUS ? -size : size
}

function numberIn(at: usize, end: usize, mark: i32): f64 {
  const isNegative = load<u8>(at) === MINUS
  at += (<usize>isNegative) | (<usize>(load<u8>(at) === PLUS))
  const first = at
  // The digits without the decimal mark. Any 19 fit.
  let whole: u64 = 0
  for (; at < end && digitAt(at) < 10; at++) whole = 10 * whole + digitAt(at)
  if (at === first || at > first + 19) return NaN
  // Leading zeros make a code.
  if (at > first + 1 && load<u8>(first) === ZERO) return NaN
  let exponent = 0
  if (at < end && <i32>load<u8>(at) === mark) {
    at++
    let count: usize
    do {
      const word = load<u64>(at) ^ ZEROS
      count = min(inline.always(digitCount(word)), end - at)
      if (whole >= load<u64>(wholePowers + ((19 - count) << 3))) return NaN
      whole =
        whole * load<u64>(wholePowers + (count << 3)) + inline.always(valueOfDigits(word, count))
      exponent -= <i32>count
      at += count
    } while (count === 8)
  }
  if (at < end) {
    // The bit of 32 makes a capital letter a small one.
    if ((load<u8>(at) | 32) !== LOWER_E) return NaN
    exponent += exponentIn(at + 1, end)
  }
  if (abs(exponent) > greatestExponent) return NaN
  const size = reinterpret<u64>(inline.always(nearest(whole, exponent)))
  return reinterpret<f64>(size | ((<u64>isNegative) << 63))
}

/** Brings some text into the cache in order, which is far quicker than by one column after another. */
export function prefetch(at: usize, end: usize): i32 {
  let seen = 0
  for (; at < end; at += 64) seen ^= load<i32>(at)
  return seen
}

/**
 * Reads the cells whose starts and ends are in `spans`, with `mark` as the byte of the decimal mark.
 * A plain number, such as -1.5e-3 or "42", is rounded exactly as `Number` rounds it. Any other cell is
 * NaN, and so are the few numbers that cannot be settled in 64 bits.
 */
export function readNumbers(spans: usize, count: i32, mark: i32, numbers: usize): void {
  const last = spans + ((<usize>count) << 3)
  for (; spans < last; spans += 8, numbers += 8) {
    const start = load<usize>(spans)
    const end = load<usize>(spans, 4)
    const quotes = <usize>(start < end && load<u8>(start) === QUOTE)
    store<f64>(numbers, inline.always(numberIn(start + quotes, end - quotes, mark)))
  }
}
