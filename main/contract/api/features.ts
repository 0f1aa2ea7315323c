export const featureCalls = {}
