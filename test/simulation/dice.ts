/** Every choice in a simulation. A roll of 0 is always the uneventful one, which is what shrinking relies on. */
export interface Dice {
  /** From 0 to `sides - 1`. */
  roll(name: string, sides: number): number;
  chance(name: string, percent: number): boolean;
  pick<T>(name: string, options: readonly T[]): T;
  /** The rolls so far that were not 0. */
  eventful(): string[];
}

/** Each name has a stream of its own, so that taking one event away changes few others. Rolls not in `only` give 0. */
export function seededDice(seed: number, only?: ReadonlySet<string>): Dice {
  const streams = new Map<string, { start: number; count: number; eventful: number[] }>();

  function draw(name: string, outcome: (fraction: number) => number): number {
    let stream = streams.get(name);
    if (!stream) {
      const start = [...name].reduce((hash, char) => mix(hash + char.charCodeAt(0)), mix(seed));
      stream = { start, count: 0, eventful: [] };
      streams.set(name, stream);
    }
    const index = stream.count++;
    const value = outcome(mix(stream.start + Math.imul(index, 0x9e3779b9)) / 2 ** 32);
    if (value === 0 || (only && !only.has(`${name} ${index}`))) return 0;
    stream.eventful.push(index);
    return value;
  }

  const roll: Dice["roll"] = (name, sides) => draw(name, (fraction) => Math.floor(fraction * sides));
  return {
    roll,
    chance: (name, percent) => draw(name, (fraction) => +(fraction * 100 < percent)) === 1,
    pick: <T>(name: string, options: readonly T[]) => options[roll(name, options.length)] as T,
    eventful: () => [...streams].flatMap(([name, { eventful }]) => eventful.map((index) => `${name} ${index}`)),
  };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
