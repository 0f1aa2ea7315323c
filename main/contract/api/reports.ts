export const reportCalls = {}
