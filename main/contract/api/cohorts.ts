export const cohortCalls = {}
