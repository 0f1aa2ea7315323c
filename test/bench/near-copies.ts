// How often repeated visits are kept together with no clue in their ids, and what the guard costs.
import { guardRows } from '../../main/engine/cohort/guard'
import { range } from '../../main/engine/learning/vectors'
import { visitsOfPeople } from '../support/repeated-visits'

const guarded = ({ who, columns }) => {
  const names = range(who.length).map(String)
  const labels = Int32Array.from(who, (person: number) => person % 2)
  return guardRows({
    names,
    people: names,
    columns,
    headings: new Map(columns.map(({ name }) => [name, name])),
    outcome: { kind: 'classes', classes: ['a', 'b'], labels },
  }).people
}

for (const [people, visits, features, alike] of [
  [60, 2, 300, 0.3],
  [40, 3, 60, 0.8],
  [40, 3, 60, 0.5],
  [60, 2, 20, 0.7],
  [60, 2, 10, 0.9],
]) {
  const shares = range(4).map((seed) => {
    const table = visitsOfPeople(Array(people).fill(visits), features, alike, seed)
    const found = guarded(table)
    const pairs = table.who.flatMap((person, a) =>
      table.who.flatMap((other, b) => (a < b && person === other ? found[a] === found[b] : [])),
    )
    return Math.round((100 * pairs.filter(Boolean).length) / pairs.length)
  })
  console.log(
    `${people} x ${visits} visits, ${features} features, r = ${alike}: ${shares.join('%, ')}%`,
  )
}

const large = visitsOfPeople(Array(2500).fill(2), 1000, 0.9, 1)
const start = process.cpuUsage()
const found = new Set(guarded(large)).size
const { user, system } = process.cpuUsage(start)
console.log(`5,000 x 1,000: ${found} people in ${((user + system) / 1e6).toFixed(2)} CPU seconds`)
