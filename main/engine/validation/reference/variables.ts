import type { Column } from '../../learning/dataset'
import type { CohortData } from '../cohort-data'

// What is known of a patient without the features. All of it enters a model as covariates.

const role = 'covariate' as const

export const volumeName = 'tumour volume'

function varies({ values }: Pick<Column, 'values'>): boolean {
  const first = values.find(Number.isFinite)
  return values.some((value) => Number.isFinite(value) && value !== first)
}

/** Whether a column of the dataset is the one that the volume was read from. */
export function isVolume({ volume }: CohortData, { values }: Column): boolean {
  return volume?.every((value, row) => Object.is(value, values[row])) ?? false
}

function isClinical({ clinicalFeatures }: CohortData, column: Column): boolean {
  return column.role === role || (clinicalFeatures?.includes(column.name) ?? false)
}

export function isReferenceVariable(data: CohortData, column: Column): boolean {
  return isClinical(data, column) || isVolume(data, column)
}

export function clinicalVariables(data: CohortData): Column[] {
  return data.dataset.columns
    .filter((column) => isClinical(data, column))
    .map((column) => ({ ...column, role }))
}

/** Uses the cube root, which is far less skewed than the volume. */
export function volumeVariables({ volume }: Pick<CohortData, 'volume'>): Column[] {
  return volume?.some(Number.isFinite)
    ? [{ name: volumeName, role, values: volume.map(Math.cbrt) }]
    : []
}

/** A clinical variable may be called "site" too, and mean where the tumour lies. */
export function siteVariables(data: CohortData): Column[] {
  const { sites = [] } = data.dataset
  const isTaken = clinicalVariables(data).some(({ name }) => name === 'site')
  const levels = [...new Set(sites)].sort()
  const values = Float64Array.from(sites, (site) => levels.indexOf(site))
  return levels.length > 1
    ? [{ name: isTaken ? 'imaging site' : 'site', role, levels, values }]
    : []
}

/**
 * The variables that are always in the reference. A covariate with the volume's name replaces the
 * measured volume.
 */
export function knownVariables(data: CohortData): Column[] {
  const clinical = clinicalVariables(data)
  const volume = clinical.some(({ name }) => name === volumeName) ? [] : volumeVariables(data)
  return [...clinical, ...volume, ...siteVariables(data)]
}

/** These join the reference only where they predict the outcome. */
export function acquisitionVariables({ acquisition = [] }: CohortData): Column[] {
  return acquisition.filter(varies).map((column) => ({ ...column, role }))
}

export function hasReference(data: CohortData): boolean {
  return knownVariables(data).length + acquisitionVariables(data).length > 0
}
