// Between ticks and seconds. Ticks need not be evenly spaced, and a watch skips some.

const MOST_MARKS = 20_000;

/** `to` at the place where `from`, which never falls, reaches the value. */
function interpolate(from: number[], to: number[], value: number): number {
  let [low, high] = [0, from.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((from[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  const [a = 0, b = a] = from.slice(low, low + 2);
  const [start = 0, end = start] = to.slice(low, low + 2);
  return b > a && value > a ? start + ((end - start) * (value - a)) / (b - a) : start;
}

export class Clock {
  private ticks: number[] = [];
  private times: number[] = [];

  /** Forgets any marks at that tick or later. */
  mark(tick: number, seconds: number): void {
    while ((this.ticks.at(-1) ?? -1) >= tick) {
      this.ticks.pop();
      this.times.pop();
    }
    this.ticks.push(tick);
    this.times.push(seconds);
    if (this.ticks.length > MOST_MARKS) {
      this.ticks = this.ticks.slice(MOST_MARKS / 2);
      this.times = this.times.slice(MOST_MARKS / 2);
    }
  }

  /** For a tick that a copy of a match reaches and the watch did not see. */
  extendTo(tick: number): void {
    const [first = 0, last = 0] = [this.ticks[0], this.ticks.at(-1)];
    const [start = 0, end = 0] = [this.times[0], this.times.at(-1)];
    const dt = last > first ? (end - start) / (last - first) : 1 / 60;
    if (tick > last) this.mark(tick, end + (tick - last) * dt);
    if (tick >= first) return;
    this.ticks.unshift(tick);
    this.times.unshift(start - (first - tick) * dt);
  }

  secondsAt(tick: number): number {
    return interpolate(this.ticks, this.times, tick);
  }

  tickAt(seconds: number): number {
    return interpolate(this.times, this.ticks, seconds);
  }
}
