import type { viewingCalls } from '../../contract/api/viewing'
import type { Handlers } from '../context'

type Table = Handlers<typeof viewingCalls>

export type Handler<Name extends keyof Table> = Table[Name]

export type InputOf<Name extends keyof Table> = Parameters<Table[Name]>[1]
