export const viewingCalls = {}
