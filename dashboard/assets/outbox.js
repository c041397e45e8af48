// The acknowledged queue. An action is written to localStorage before anything else, goes to the server
// with one batch in flight, and is forgotten only once the server says that it is on disk.

const RETRY_MS = 2000;
const PATIENCE_MS = 6000;

class Outbox {
  constructor(workspace, onChange) {
    this.prefix = `misread:${workspace}:`;
    this.onChange = onChange;
    this.request = {};
    this.flight = null;
    this.error = "";
    const left = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.pending = left.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => a.order - b.order);
    this.order = this.pending.at(-1)?.order ?? 0;
    this.heard = Date.now();
    this.timer = setInterval(() => this.retry(), RETRY_MS / 4);
  }

  static uid() {
    return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  add(event) {
    // A value that is replaced before it was ever sent, such as a note being typed, need not be sent.
    const same = (other) => ["author", "kind", "subject", "answer"].every((field) => other[field] === event[field]);
    this.forget(this.pending.filter((other) => same(other) && !this.flight?.uids.has(other.uid)));
    this.order = Math.max(this.order + 1, Date.now());
    const entry = { ...event, uid: Outbox.uid(), order: this.order };
    if (!this.pending.length) this.heard = Date.now();
    this.pending.push(entry);
    try {
      localStorage.setItem(this.prefix + entry.uid, JSON.stringify(entry));
    } catch {
      // With the browser's storage full, the action still goes to the server from memory.
    }
  }

  forget(entries) {
    for (const entry of entries) localStorage.removeItem(this.prefix + entry.uid);
    this.pending = this.pending.filter((entry) => !entries.includes(entry));
  }

  flush() {
    if (!this.flight && (this.pending.length || this.request.cards)) {
      const id = Outbox.uid();
      this.flight = { id, uids: new Set(this.pending.map((entry) => entry.uid)), sent: Date.now() };
      this.send({ id, events: this.pending, ...this.request });
    }
    this.onChange();
  }

  // Sending again is safe, because the store ignores an action that it already has.
  retry() {
    if (this.flight && Date.now() - this.flight.sent > (this.error ? RETRY_MS : PATIENCE_MS)) this.flight = null;
    this.flush();
  }

  acknowledge({ saved, id, error }) {
    this.forget(this.pending.filter((entry) => saved.includes(entry.uid)));
    if (id !== this.flight?.id) return;
    this.error = error;
    this.heard = Date.now();
    if (!error) this.flight = null;
  }

  get status() {
    if (!this.pending.length) return ["saved", "Saved"];
    const kept = "Your work waits in this browser and is sent again.";
    if (this.error) return ["failed", `Not saved. ${this.error} ${kept}`];
    if (Date.now() - this.heard > PATIENCE_MS) return ["failed", `Not saved: the server does not answer. ${kept}`];
    return ["saving", "Saving…"];
  }

  // Lets a link wait a moment, so that the page it opens includes the last actions.
  async drained() {
    for (let tries = 0; tries < 60 && this.status[0] === "saving"; tries++) await new Promise((go) => setTimeout(go, 50));
  }
}
