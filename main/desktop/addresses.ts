export const scheme = 'gyrus'

/** The window's page and the data it fetches. */
export const appOrigin = `${scheme}://app`

/** The origin of reports being printed. It is separate, so that a report cannot access the page. */
export const printOrigin = `${scheme}://print`
