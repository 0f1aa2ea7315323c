/** Makes any use of Electron that the host does not map an error, never a silent no-op. */
export function strict<T extends object>(name: string, mapped: T): T {
  return new Proxy(mapped, {
    get(target, key, receiver) {
      // `then` is probed whenever an object is awaited.
      if (key in target || typeof key === 'symbol' || key === 'then') {
        return Reflect.get(target, key, receiver)
      }
      throw new Error(`The test host does not map ${name}.${key}`)
    },
  })
}

export function onlyKeys(name: string, options: object, mapped: string[]) {
  const other = Object.keys(options).find((key) => !mapped.includes(key))
  if (other) throw new Error(`The test host does not map the option ${name}.${other}`)
}

export function insist(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message)
}

type Listener = (...args: never[]) => unknown

/** An event emitter that refuses listeners for events which the host would never emit. */
export function events(name: string, mapped: string[]) {
  const listeners = new Map(mapped.map((event) => [event, new Set<Listener>()]))
  const on = (event: string, listener: Listener) => {
    const set = listeners.get(event)
    insist(set, `The test host does not map the event "${event}" of ${name}`)
    set.add(listener)
  }
  const once = (event: string, listener: Listener) => {
    const wrapper: Listener = (...args) => {
      listeners.get(event)?.delete(wrapper)
      listener(...args)
    }
    on(event, wrapper)
  }
  const emit = (event: string, ...args: unknown[]) => {
    for (const listener of [...(listeners.get(event) ?? [])]) listener(...(args as never[]))
  }
  /** Emits an event whose first argument can be prevented, and says whether it went through. */
  const allows = (event: string, ...args: unknown[]) => {
    let allowed = true
    emit(event, { preventDefault: () => (allowed = false) }, ...args)
    return allowed
  }
  return { subscribe: { on, once }, emit, allows }
}
