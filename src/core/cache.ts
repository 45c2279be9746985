const caches = new WeakMap<object, Map<string, unknown>>();

/** Memoises `make` by key. The value is kept for as long as `owner` lives. */
export function cached<Value>(owner: object, key: string, make: () => Value): Value {
  const cache = caches.get(owner) ?? new Map<string, unknown>();
  caches.set(owner, cache);
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** A cache of the values of the last few keys. */
export function recentCache<Value>(size = 8): (key: string, make: () => Value) => Value {
  const values = new Map<string, Value>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    values.delete(key);
    if (values.set(key, value).size > size) values.delete(values.keys().next().value!);
    return value;
  };
}
