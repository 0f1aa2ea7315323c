/**
 * Seeded random numbers (Doty-Humphrey's sfc32). A stream is a function of its seed and its path of
 * fork names alone, so work can be shared among any number of workers without changing a result.
 */
export class Random {
  private readonly state = new Int32Array(4)

  constructor(private readonly seed: number | string) {
    const text = String(seed)
    for (let word = 0; word < 4; word++) {
      let hash = 0x811c9dc5 + Math.imul(word, 0x9e3779b9)
      for (let i = 0; i < text.length; i++) {
        hash = Math.imul(hash ^ text.charCodeAt(i), 0x85ebca6b)
        hash ^= hash >>> 15
      }
      this.state[word] = hash
    }
    for (let i = 0; i < 15; i++) this.uniform()
  }

  /** An independent stream, the same however much of this one has been used. */
  fork(name: number | string): Random {
    return new Random(`${this.seed}/${name}`)
  }

  /** In [0, 1). */
  uniform(): number {
    const s = this.state
    const next = (s[0] + s[1] + s[3]++) | 0
    s[0] = s[1] ^ (s[1] >>> 9)
    s[1] = s[2] + (s[2] << 3)
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + next
    return (next >>> 0) / 2 ** 32
  }

  /** A whole number in [0, bound). */
  integer(bound: number): number {
    return Math.floor(this.uniform() * bound)
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform())
  }

  /** Shuffles in place. */
  shuffle<List extends { length: number; [index: number]: unknown }>(list: List): List {
    for (let i = list.length - 1; i > 0; i--) {
      const j = this.integer(i + 1)
      const held = list[i]
      list[i] = list[j]
      list[j] = held
    }
    return list
  }
}
