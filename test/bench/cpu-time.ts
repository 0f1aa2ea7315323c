/** The CPU time of this process so far, on all its threads. */
export function cpuSeconds() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}

export async function secondsOf(work: () => unknown, clock = cpuSeconds) {
  const start = clock()
  await work()
  return clock() - start
}
