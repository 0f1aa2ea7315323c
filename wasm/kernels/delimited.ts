// Finds the cells of CSV text, and reads plain decimal numbers from its bytes. Either may look up to
// 64 bytes past the end of the text. formats/table/text-memory.ts describes the arrays.
// Imports its memory, and uses none of it for itself.

const LINE_FEED = 0x0a
const RETURN = 0x0d
const QUOTE = 0x22
const PLUS = 0x2b
const MINUS = 0x2d
const ZERO = 0x30
const LOWER_E = 0x65
/** A number is read from two vectors of bytes. */
const LONGEST_NUMBER: usize = 32

// The parts of a number that is being read: its digits as four u32 of eight each, and then these.
const START = 16
const EXPONENT = 20
const WHOLE_DIGITS = 24
const DIGITS = 25
const IS_NEGATIVE = 26
const PARTS_BYTES = 32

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

/** By exponent, which may be negative: the leading 64 bits of that power of ten, and the power of two of the last. */
let powers: usize = 0
let greatestExponent = 0

export function layOut(powersAt: usize, greatest: i32): void {
  powers = powersAt + ((<usize>greatest) << 4)
  greatestExponent = greatest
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
  at += (<usize>(sign === MINUS)) | (<usize>(sign === PLUS))
  if (at >= end || end - at > 3) return i32.MAX_VALUE
  let size = 0
  for (; at < end; at++) {
    const digit = (<u32>load<u8>(at)) ^ ZERO
    if (digit > 9) return i32.MAX_VALUE
    size = 10 * size + digit
  }
  return sign === MINUS ? -size : size
}

/** Over 9 for any byte that is no digit. */
function digitsAt(at: usize): v128 {
  return i8x16.sub(v128.load(at), i8x16.splat(<i8>ZERO))
}

/** A bit for each of 16 bytes that is no digit. */
function nonDigitsAmong(at: usize): u64 {
  return <u64>i8x16.bitmask(i8x16.gt_u(inline.always(digitsAt(at)), i8x16.splat(9)))
}

/** Where the digits at some places of a number lie in its text. Those from the `mark` on lie one further. */
function pastMark(places: v128, mark: v128): v128 {
  // A true comparison is −1.
  return i8x16.sub(places, i8x16.ge_s(places, mark))
}

/** Neighbouring digits join in twos, and then in fours. */
function inFours(digits: v128): v128 {
  const twos = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 0x100 + 1)), 8)
  return i32x4.dot_i16x8_s(twos, i32x4.splat(0x10000 + 100))
}

/** Notes where a cell's digits are, its sign and its power of ten. The power stays too great if it is no plain number. */
function findParts(at: usize, end: usize, mark: i32, parts: usize): void {
  const isNegative = load<u8>(at) === MINUS
  at += (<usize>isNegative) | (<usize>(load<u8>(at) === PLUS))
  store<usize>(parts, at, START)
  store<bool>(parts, isNegative, IS_NEGATIVE)
  store<i32>(parts, i32.MAX_VALUE, EXPONENT)
  const length = end - at
  if (length - 1 >= LONGEST_NUMBER) return
  const stops =
    inline.always(nonDigitsAmong(at)) |
    (inline.always(nonDigitsAmong(at + 16)) << 16) |
    ((<u64>1) << length)
  const wholeDigits = <usize>ctz(stops)
  if (wholeDigits === 0) return
  // Leading zeros make a code.
  if ((<i32>(wholeDigits > 1)) & (<i32>(load<u8>(at) === ZERO))) return
  const marks =
    (<usize>(wholeDigits < length)) & (<usize>(<i32>load<u8>(at + wholeDigits) === mark))
  const stop = <usize>ctz(stops & (stops - <u64>marks))
  let exponent = <i32>(wholeDigits + marks - stop)
  if (stop < length) {
    // The bit of 32 makes a capital letter a small one.
    if ((load<u8>(at + stop) | 32) !== LOWER_E) return
    exponent += exponentIn(at + stop + 1, end)
  }
  store<u8>(parts, wholeDigits, WHOLE_DIGITS)
  store<u8>(parts, stop - marks, DIGITS)
  store<i32>(parts, exponent, EXPONENT)
}

/**
 * The lengths of numbers cannot be predicted, so there is no loop over the digits. They are shuffled to the
 * end of two vectors, without the decimal mark, and are then joined all at once into four groups of eight.
 */
function joinDigits(parts: usize): void {
  const head = inline.always(digitsAt(load<usize>(parts, START)))
  const tail = inline.always(digitsAt(load<usize>(parts, START) + 16))
  const sixteen = i8x16.splat(16)
  const mark = v128.load8_splat(parts, WHOLE_DIGITS)
  const last = i8x16.add(
    v128.load8_splat(parts, DIGITS),
    i8x16(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1),
  )
  // A shuffle gives 0 for a place outside its vector.
  const ofLast = inline.always(pastMark(last, mark))
  const low = v128.or(v128.swizzle(head, ofLast), v128.swizzle(tail, i8x16.sub(ofLast, sixteen)))
  const high = v128.swizzle(head, inline.always(pastMark(i8x16.sub(last, sixteen), mark)))
  const fours = i16x8.narrow_i32x4_s(inline.always(inFours(high)), inline.always(inFours(low)))
  v128.store(parts, i32x4.dot_i16x8_s(fours, i32x4.splat(0x10000 + 10000)))
}

function numberOf(parts: usize): f64 {
  const exponent = load<i32>(parts, EXPONENT)
  if (abs(exponent) > greatestExponent) return NaN
  // Any 19 digits fit in 64 bits.
  if (load<u32>(parts) !== 0 || load<u32>(parts, 4) >= 1000) return NaN
  const whole =
    (<u64>load<u32>(parts, 4) * 100000000 + load<u32>(parts, 8)) * 100000000 + load<u32>(parts, 12)
  const size = reinterpret<u64>(inline.always(nearest(whole, exponent)))
  return reinterpret<f64>(size | ((<u64>load<u8>(parts, IS_NEGATIVE)) << 63))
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
 * NaN, and so are the few numbers that cannot be settled in 64 bits. `scratch` has 32 bytes for each cell.
 */
export function readNumbers(
  spans: usize,
  count: i32,
  mark: i32,
  numbers: usize,
  scratch: usize,
): void {
  // In one loop, each step would wait for the one before. In three, the processor overlaps several cells.
  const last = scratch + PARTS_BYTES * count
  for (let parts = scratch; parts < last; parts += PARTS_BYTES, spans += 8) {
    const start = load<usize>(spans)
    const end = load<usize>(spans, 4)
    const quotes = (<usize>(start < end)) & (<usize>(load<u8>(start) === QUOTE))
    inline.always(findParts(start + quotes, end - quotes, mark, parts))
  }
  for (let parts = scratch; parts < last; parts += PARTS_BYTES) inline.always(joinDigits(parts))
  for (let parts = scratch; parts < last; parts += PARTS_BYTES, numbers += 8)
    store<f64>(numbers, inline.always(numberOf(parts)))
}
