// Times one case in a process of its own, by the peer script's rule, and prints a line of JSON.
import { casesIn } from './discover'

const [file, id] = process.argv.slice(2)
const work = await (await casesIn(file)).find((each) => each.id === id).prepare()

async function cpuSeconds() {
  const before = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1e6
}

// V8 optimises code only after running it, as Numba compiles Pictologics in its first call.
const first = await cpuSeconds()
for (let spent = first; spent < 1;) spent += await cpuSeconds()

const times = [await cpuSeconds()]
while (times.reduce((sum, time) => sum + time) < 4 && times.length < 21)
  times.push(await cpuSeconds())
times.sort((a, b) => a - b)
const seconds = (times[times.length >> 1] + times[(times.length - 1) >> 1]) / 2
console.log(JSON.stringify({ seconds, first, peakMb: process.resourceUsage().maxRSS / 1024 }))
