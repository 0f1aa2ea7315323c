import { choiceOf } from '../table'
import type { Filter } from './filter'
import { original } from './original'

export const filters: readonly Filter[] = [original]

export const filterChoice = choiceOf(filters)
