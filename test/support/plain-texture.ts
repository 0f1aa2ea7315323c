// The texture features as the IBSI manual defines them, written for plainness and not for speed.
import { Matrix, SingularValueDecomposition } from 'ml-matrix'

const sum = (items, term) => items.reduce((total, item) => total + term(item), 0)
const add = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis])

/** Voxels with `level > 0`, and a lookup by position. */
export function levelled(size, levels) {
  const at = (position) =>
    position.every((value, axis) => value >= 0 && value < size[axis])
      ? levels[position[0] + size[0] * (position[1] + size[1] * position[2])]
      : 0
  const voxels = []
  levels.forEach((level, n) => {
    const position = [
      n % size[0],
      Math.floor(n / size[0]) % size[1],
      Math.floor(n / (size[0] * size[1])),
    ]
    if (level > 0) voxels.push({ level, position })
  })
  return { at, voxels }
}

export function neighbourSteps(distance, fixedAxis = -1) {
  const range = Array.from({ length: 2 * distance + 1 }, (_, n) => n - distance)
  return range
    .flatMap((z) => range.flatMap((y) => range.map((x) => [x, y, z])))
    .filter((step) => step.some(Boolean) && !step[fixedAxis])
}

/** The share of each distinct key, with the first item that has it. */
function shares(items, keyOf) {
  const found = new Map()
  for (const item of items) {
    const entry = found.get(keyOf(item)) ?? { ...item, p: 0 }
    entry.p += 1 / items.length
    found.set(keyOf(item), entry)
  }
  return [...found.values()]
}

const entropy = (items, keyOf) => -sum(shares(items, keyOf), ({ p }) => p * Math.log2(p))
const uniformity = (items, keyOf) => sum(shares(items, keyOf), ({ p }) => p * p)
const cell = ({ i, j }) => i * 1e7 + j

export function plainGlcm({ at, voxels }, steps, levelCount) {
  const pairs = steps
    .flatMap((step) =>
      voxels.map(({ level, position }) => ({ i: level, j: at(add(position, step)) })),
    )
    .filter(({ j }) => j > 0)
  if (pairs.length === 0) return null
  const mean = (term) => sum(pairs, term) / pairs.length
  const [mi, mj, mk] = [mean(({ i }) => i), mean(({ j }) => j), mean(({ i, j }) => Math.abs(i - j))]
  const [vi, vj] = [mean(({ i }) => (i - mi) ** 2), mean(({ j }) => (j - mj) ** 2)]
  const [px, py] = ['i', 'j'].map(
    (key) => new Map(shares(pairs, (pair) => pair[key]).map((e) => [e[key], e.p])),
  )
  const [hxy, hx, hy] = [
    entropy(pairs, cell),
    entropy(pairs, ({ i }) => i),
    entropy(pairs, ({ j }) => j),
  ]
  const hxy1 = mean(({ i, j }) => -Math.log2(px.get(i) * py.get(j)))
  const cluster = (power) => mean(({ i, j }) => (i + j - mi - mj) ** power)
  return {
    joint_max: shares(pairs, cell).reduce((most, { p }) => Math.max(most, p), 0),
    joint_avg: mi,
    joint_var: vi,
    joint_entr: hxy,
    diff_avg: mk,
    diff_var: mean(({ i, j }) => (Math.abs(i - j) - mk) ** 2),
    diff_entr: entropy(pairs, ({ i, j }) => Math.abs(i - j)),
    sum_avg: mi + mj,
    sum_entr: entropy(pairs, ({ i, j }) => i + j),
    energy: uniformity(pairs, cell),
    contrast: mean(({ i, j }) => (i - j) ** 2),
    inv_diff: mean(({ i, j }) => 1 / (1 + Math.abs(i - j))),
    inv_diff_norm: mean(({ i, j }) => 1 / (1 + Math.abs(i - j) / levelCount)),
    inv_diff_mom: mean(({ i, j }) => 1 / (1 + (i - j) ** 2)),
    inv_diff_mom_norm: mean(({ i, j }) => 1 / (1 + ((i - j) / levelCount) ** 2)),
    inv_var: mean(({ i, j }) => (i === j ? 0 : 1 / (i - j) ** 2)),
    corr: mean(({ i, j }) => (i - mi) * (j - mj)) / Math.sqrt(vi * vj),
    auto_corr: mean(({ i, j }) => i * j),
    clust_tend: cluster(2),
    clust_shade: cluster(3),
    clust_prom: cluster(4),
    info_corr1: px.size + py.size > 2 ? (hxy - hxy1) / Math.max(hx, hy) : NaN,
    info_corr2: Math.sqrt(Math.max(1 - Math.exp(-2 * (hxy1 - hxy)), 0)),
    // Too slow for hundreds of levels, so it is worked out only on request.
    mcc: () => {
      const [rows, columns] = [[...px.keys()], [...py.keys()]]
      const scaled = Matrix.zeros(rows.length, columns.length)
      for (const { i, j, p } of shares(pairs, cell)) {
        scaled.set(rows.indexOf(i), columns.indexOf(j), p / Math.sqrt(px.get(i) * py.get(j)))
      }
      return new SingularValueDecomposition(scaled, { autoTranspose: true }).diagonal[1] ?? 0
    },
  }
}

/** The sixteen features of a list of `{ i: level, j: size }`, in the order of the manual. */
export function plainSizes(items, voxelCount) {
  const mean = (term) => sum(items, term) / items.length
  const variance = (key) => mean((item) => item[key] ** 2) - mean((item) => item[key]) ** 2
  const [byLevel, bySize] = [uniformity(items, ({ i }) => i), uniformity(items, ({ j }) => j)]
  const powers = [
    [0, -2],
    [0, 2],
    [-2, 0],
    [2, 0],
    [-2, -2],
    [2, -2],
    [-2, 2],
    [2, 2],
  ]
  return [
    ...powers.map(([a, b]) => mean(({ i, j }) => i ** a * j ** b)),
    ...[items.length * byLevel, byLevel, items.length * bySize, bySize],
    ...[items.length / voxelCount, variance('i'), variance('j'), entropy(items, cell)],
  ]
}

export function plainRuns({ at, voxels }, step) {
  return voxels
    .filter(({ level, position }) => at(add(position, step, -1)) !== level)
    .map(({ level, position }) => {
      let j = 1
      while (at(add(position, step, j)) === level) j++
      return { i: level, j }
    })
}

export function plainZones({ at, voxels }, steps) {
  const seen = new Set()
  const claim = (position) => !seen.has(String(position)) && seen.add(String(position))
  return voxels.flatMap(({ level, position }) => {
    if (!claim(position)) return []
    const members = [position]
    for (const member of members) {
      members.push(
        ...steps
          .map((step) => add(member, step))
          .filter((next) => at(next) === level && claim(next)),
      )
    }
    return { i: level, j: members.length, members }
  })
}

/** The fewest steps across faces to a voxel outside. */
export function plainDepth({ at }, position, fixedAxis) {
  for (let depth = 1; ; depth++) {
    const within = neighbourSteps(depth, fixedAxis).filter((step) => sum(step, Math.abs) === depth)
    if (within.some((step) => at(add(position, step)) === 0)) return depth
  }
}

const around = ({ at }, position, steps) =>
  steps.map((step) => at(add(position, step))).filter(Boolean)

export function plainDependences(image, steps, coarseness) {
  return image.voxels.map(({ level, position }) => ({
    i: level,
    j:
      1 +
      around(image, position, steps).filter((other) => Math.abs(other - level) <= coarseness)
        .length,
  }))
}

export function plainNgtdm(image, steps) {
  const counted = image.voxels.flatMap(({ level, position }) => {
    const others = around(image, position, steps)
    return others.length > 0
      ? { i: level, gap: Math.abs(level - sum(others, Number) / others.length) }
      : []
  })
  if (counted.length === 0) return [NaN, NaN, NaN, NaN, NaN]
  const tones = shares(counted, ({ i }) => i).map((tone) => ({
    ...tone,
    s: sum(counted, ({ i, gap }) => (i === tone.i ? gap : 0)),
  }))
  const pairs = (term) => sum(tones, (a) => sum(tones, (b) => term(a, b)))
  const [total, weighted] = [sum(tones, ({ s }) => s), sum(tones, ({ p, s }) => p * s)]
  const imbalance = pairs((a, b) => Math.abs(a.i * a.p - b.i * b.p))
  const spread = pairs((a, b) => a.p * b.p * (a.i - b.i) ** 2)
  return [
    weighted > 0 ? 1 / weighted : 1e6,
    tones.length > 1
      ? ((spread / (tones.length * (tones.length - 1))) * total) / counted.length
      : 0,
    imbalance > 1e-12 ? weighted / imbalance : 0,
    pairs((a, b) => (Math.abs(a.i - b.i) * (a.p * a.s + b.p * b.s)) / (a.p + b.p)) / counted.length,
    total > 0 ? pairs((a, b) => (a.p + b.p) * (a.i - b.i) ** 2) / total : 0,
  ]
}
