export const workspaceCalls = {}
