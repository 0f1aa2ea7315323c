export const studyCalls = {}
