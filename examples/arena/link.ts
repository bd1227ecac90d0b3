/** One direction of a pretend network, on top of the real one. Times are in milliseconds. */
export class Link<Message> {
  delay = 0;
  /** From 0 to 1. */
  loss = 0;
  #inFlight: { due: number; message: Message }[] = [];

  send(message: Message, now: number): void {
    // A hidden page takes nothing out, so keep only the latest.
    this.#inFlight = this.#inFlight.slice(-100);
    if (Math.random() >= this.loss) this.#inFlight.push({ due: now + this.delay, message });
  }

  takeArrived(now: number): Message[] {
    const arrived = this.#inFlight.filter(({ due }) => due <= now);
    this.#inFlight = this.#inFlight.filter(({ due }) => due > now);
    return arrived.map(({ message }) => message);
  }
}
