export const analysisCalls = {}
