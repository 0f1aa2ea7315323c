export const modelCalls = {}
