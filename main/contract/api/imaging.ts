export const imagingCalls = {}
