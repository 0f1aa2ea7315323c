export { countedNoteText, countNotes } from '../engine/exam-notes'
export * from '../engine/message'
