/** "1 patient", "2,000 patients". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-GB')} ${count === 1 ? one : many}`
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`
  return `${(seconds / 3600).toFixed(1)} h`
}

/** A measurement to a few significant digits, whole numbers in full, and a dash for none. */
export function figure(value: number | null, digits = 4): string {
  if (value === null || Number.isNaN(value)) return '–'
  const large = Math.abs(value) >= 10 ** digits
  return String(large ? Math.round(value) : Number(value.toPrecision(digits)))
}

export function dateAndTime(iso: string): string {
  return new Date(iso).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })
}

export function millilitres(volumeMm3: number): string {
  return `${(volumeMm3 / 1000).toFixed(volumeMm3 < 1000 ? 2 : 1)} ml`
}
