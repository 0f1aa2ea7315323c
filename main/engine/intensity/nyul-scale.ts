const scaleTop = 1000

interface Landmarked {
  readonly sequence: string
  readonly landmarks: readonly number[] | null
}

/**
 * The standard scale of Nyul, Udupa and Zhang (IEEE TMI 19(2), 2000), for each sequence: the mean
 * of the scans' landmarks, once each scan's first and last are stretched to 0 and 1000.
 */
export function learnNyulScale(
  scans: readonly Landmarked[],
): { sequence: string; landmarks: number[] }[] {
  const stretched = new Map<string, number[][]>()
  for (const { sequence, landmarks } of scans) {
    if (!landmarks) continue
    const range = landmarks[landmarks.length - 1] - landmarks[0]
    const rows = stretched.get(sequence) ?? []
    rows.push(landmarks.map((value) => (scaleTop * (value - landmarks[0])) / range))
    stretched.set(sequence, rows)
  }
  return [...stretched].map(([sequence, rows]) => ({
    sequence,
    landmarks: rows[0].map((_, n) => {
      // Sorted, so that rounding does not make the scale depend on the order of the patients.
      const values = Float64Array.from(rows, (row) => row[n]).sort()
      return values.reduce((sum, value) => sum + value) / rows.length
    }),
  }))
}
