/** @typedef {(event: any) => void} Listener */

export class Emitter {
  /** Replaced, never changed, so that a listener may add and remove others.
   * @type {{ type: string, listener: Listener, once?: boolean }[]} */
  #entries = [];

  /**
   * @param {string} type
   * @param {Listener} listener
   */
  on(type, listener) {
    this.#entries = [...this.#entries, { type, listener }];
    return this;
  }

  /**
   * @param {string} type
   * @param {Listener} listener
   */
  once(type, listener) {
    this.#entries = [...this.#entries, { type, listener, once: true }];
    return this;
  }

  /**
   * @param {string} [type]
   * @param {Listener} [listener]
   */
  off(type, listener) {
    this.#entries = this.#entries.filter(
      (entry) => type && (entry.type !== type || (listener && entry.listener !== listener)),
    );
    return this;
  }

  /** @param {string} type */
  hears(type) {
    for (let i = 0; i < this.#entries.length; i++) if (this.#entries[i].type === type) return true;
    return false;
  }

  /**
   * @param {string} type
   * @param {object} event
   */
  emit(type, event) {
    for (const entry of this.#entries) {
      if (entry.type !== type || !this.#entries.includes(entry)) continue;
      if (entry.once) this.#entries = this.#entries.filter((other) => other !== entry);
      entry.listener(event);
    }
  }
}
