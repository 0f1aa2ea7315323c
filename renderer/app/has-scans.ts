import { useCall } from '../api/hooks'

/** Whether a cohort has scans for the viewer to show. A cohort made of tables has none. */
export function useHasScans(cohort: string | number | undefined): boolean {
  const { data } = useCall('cohorts.listing', cohort === undefined ? null : { cohort })
  return data !== undefined && data.sequences.length > 0
}
