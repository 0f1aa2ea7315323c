export const preprocessingCalls = {}
