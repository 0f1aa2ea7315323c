export const scheme = 'gyrus'

/** The window's page and the data it fetches. */
export const appOrigin = `${scheme}://app`

/** Reports being printed. Another origin, so that a report can reach nothing of the page's. */
export const printOrigin = `${scheme}://print`
