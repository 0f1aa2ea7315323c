// Times one case in a process of its own, by the peer script's rule, and prints a line of JSON.
import { median, sum } from '../../main/engine/statistics/descriptive'
import { secondsOf } from './cpu-time'
import { casesIn } from './discover'

const [file, id] = process.argv.slice(2)
const work = await (await casesIn('cases', file)).find((each) => each.id === id).prepare()

// V8 optimises code only after running it, as Numba compiles Pictologics in its first call.
const first = await secondsOf(work)
for (let spent = first; spent < 1;) spent += await secondsOf(work)

const times = [await secondsOf(work)]
while (sum(times) < 4 && times.length < 21) times.push(await secondsOf(work))
const seconds = median(times)
console.log(JSON.stringify({ seconds, first, peakMb: process.resourceUsage().maxRSS / 1024 }))
