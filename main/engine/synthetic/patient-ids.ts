/**
 * Generated patients are known by their ids. An id stays with its data through manifests, clinical
 * sheets and tables of features, whatever a cohort or a file is called.
 */
export const syntheticIdPrefix = 'synthetic-'

export function syntheticId(index: number): string {
  return `${syntheticIdPrefix}${String(index + 1).padStart(3, '0')}`
}

/** One synthetic patient is enough to make a result say nothing about real ones. */
export function anySynthetic(patients: readonly string[]): boolean {
  return patients.some((patient) => patient.toLowerCase().startsWith(syntheticIdPrefix))
}
