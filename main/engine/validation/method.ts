/**
 * The version of the methods behind the intervals, the tests and the verdict. Raise it when they
 * change: stored runs of an earlier one are then out of date.
 */
export const currentMethod = 2
