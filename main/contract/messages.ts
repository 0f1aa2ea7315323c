export * from '../engine/message'
