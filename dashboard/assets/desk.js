// The review loop. Cards are fetched ahead and turned in the browser, so a key always lands on the card on screen.

const AHEAD = 40;
const BATCH = 80;
const GOLD_KEYS = { A: "a", B: "b", neither: "x", ambiguous: "m" };

class Desk {
  constructor(root, data) {
    this.root = root;
    this.data = data;
    this.parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
    this.cards = new Map();
    this.done = new Set(data.done);
    this.history = [];
    this.outbox = new Outbox(data.workspace, () => this.drawStatus());
    const left = this.outbox.pending.findLast((entry) => entry.kind === "position" && entry.subject === data.queue);
    this.place = Math.min(left?.place ?? data.place, data.size - 1);
    this.unsent = [...this.outbox.pending];
    this.listeners = new AbortController();
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.listeners.signal });
    on(document, "keydown", (event) => this.onKey(event));
    on(root, "click", (event) => this.onClick(event));
    on(this.parts.note, "input", () => this.change({ note: this.parts.note.value.toWellFormed() }, false));
    on(this.parts.note, "focus", () => this.remember());
    for (const field of [this.parts.choices, this.parts.typed]) {
      on(field, "change", () => (this.change({ gold: field.value.trim() }), field.blur()));
    }
    window.misreadSaved = () => this.outbox.drained();
    document.cookie = `misread-reviewer=${encodeURIComponent(data.author)}; max-age=31536000; path=/; samesite=lax`;
  }

  close() {
    this.listeners.abort();
    clearInterval(this.outbox.timer);
    delete window.misreadSaved;
  }

  receive(data, send) {
    this.data = data;
    this.outbox.send = send;
    for (const card of data.cards) {
      if (this.cards.has(card.place)) continue;
      this.cards.set(card.place, card);
      // What was still pending before a reload is newer than what the server knows.
      for (const entry of this.unsent) {
        const field = entry.kind.replace(data.prefix, "");
        const same = entry.author === data.author && entry.subject === card.key && [card.answer, ""].includes(entry.answer);
        if (same && field in card.coding) (card.coding[field] = entry.value), this.count(card);
      }
    }
    if (data.ack) this.outbox.acknowledge(data.ack);
    this.go(this.wanted ?? this.place, false);
  }

  get card() {
    return this.cards.get(this.place);
  }

  // The card on screen stays until the next one has arrived.
  go(place, moved = true) {
    place = Math.max(0, Math.min(place, this.data.size - 1));
    this.wanted = this.cards.has(place) ? null : place;
    if (this.wanted === null && place !== this.place) {
      this.place = place;
      this.record("position", this.data.queue, "", this.card.key, { place });
    }
    const near = Array.from({ length: AHEAD + 10 }, (_, step) => (step < AHEAD ? place + step : place + AHEAD - step - 1));
    const missing = near.find((at) => at >= 0 && at < this.data.size && !this.cards.has(at));
    const first = missing < place ? Math.max(missing - BATCH + 1, 0) : missing;
    this.outbox.request = missing === undefined ? {} : { cards: [first, first + BATCH] };
    if (moved || this.shown !== this.card) this.draw();
    this.outbox.flush();
  }

  record(kind, subject, answer, value, extra = {}) {
    this.outbox.add({ author: this.data.author, task: this.data.task, kind, subject, answer, value, ...extra });
  }

  remember() {
    if (this.card) this.history.push([this.place, structuredClone(this.card.coding)]);
  }

  change(changes, undoable = true) {
    const { card, data } = this;
    if (!card) return;
    if (undoable) this.remember();
    Object.assign(card.coding, changes);
    // An adjudicator's first change settles the whole example.
    for (const field of data.prefix ? ["tags", "gold"] : Object.keys(changes)) {
      this.record(data.prefix + field, card.key, field === "gold" ? "" : card.answer, card.coding[field]);
    }
    this.count(card);
    this.draw();
    this.outbox.flush();
  }

  count({ place, coding }) {
    if (this.data.prefix || coding.tags.length || coding.note || coding.gold) this.done.add(place);
    else this.done.delete(place);
  }

  undo() {
    const [place, before] = this.history.pop() ?? [];
    if (!before) return;
    this.go(place);
    const differs = ([field, value]) => JSON.stringify(value) !== JSON.stringify(this.card.coding[field]);
    this.change(Object.fromEntries(Object.entries(before).filter(differs)), false);
  }

  act(key) {
    const coding = this.card?.coding;
    const tag = this.data.tags.find((tag) => tag.key === key);
    const gold = this.card?.golds.find(([value]) => GOLD_KEYS[value] === key)?.[0];
    if (key === "ArrowRight" || key === "j") this.go(this.place + 1);
    else if (key === "ArrowLeft" || key === "k") this.go(this.place - 1);
    else if (key === "u") this.undo();
    else if (!coding) return false;
    else if (key === "Enter" && this.data.prefix) this.change({}), this.go(this.place + 1);
    else if (key === "n" && !this.data.prefix) this.parts.note.focus();
    else if (gold) this.change({ gold: coding.gold === gold ? "" : gold });
    else if (tag) this.change({ tags: coding.tags.includes(tag.id) ? coding.tags.filter((id) => id !== tag.id) : [...coding.tags, tag.id] });
    else return false;
    return true;
  }

  onKey(event) {
    if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === this.parts.note && event.key === "Escape") return event.target.blur();
    if (event.target.closest("input, textarea, select, [contenteditable], [role=dialog], [role=listbox]")) return;
    if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
    // The place of a digit key counts, since some layouts need Shift to type it.
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    if (event.repeat && !key.startsWith("Arrow")) return;
    if (this.act(key)) event.preventDefault();
  }

  onClick(event) {
    const button = event.target.closest("button[data-key]");
    if (!button) return;
    this.act(button.dataset.key);
    // After a mouse click, Enter should settle and not press the same button again.
    if (event.detail) button.blur();
  }

  drawButtons(holder, items) {
    const layout = JSON.stringify(items.map(([key, label, , help]) => [key, label, help]));
    if (holder.dataset.layout !== layout) {
      holder.dataset.layout = layout;
      holder.replaceChildren(
        ...items.map(([key, label, , help]) => {
          const button = Object.assign(document.createElement("button"), { title: help ?? "" });
          button.dataset.key = key;
          if (key.length === 1) button.append(Object.assign(document.createElement("kbd"), { textContent: key.toUpperCase() }));
          button.append(label);
          return button;
        }),
      );
    }
    items.forEach(([, , pressed], at) => holder.children[at].setAttribute("aria-pressed", pressed));
  }

  draw() {
    const { parts, card, data } = this;
    const last = this.place === data.size - 1;
    parts.place.textContent = `${(this.place + 1).toLocaleString("en")} of ${data.size.toLocaleString("en")}${last ? ", the last" : ""}`;
    parts.done.textContent = `${this.done.size.toLocaleString("en")} ${data.prefix ? "settled" : "coded"}`;
    Object.assign(parts.bar, { max: data.size, value: this.done.size });
    if (!card) return;
    const { coding } = card;
    if (this.shown !== card) {
      // The server's template has escaped every piece of text in this.
      parts.card.innerHTML = card.html;
      parts.choices.replaceChildren(new Option("as it is", ""), ...card.choices.map(([value, label]) => new Option(label, value)));
      this.shown = card;
    }
    this.drawButtons(parts.tags, data.tags.map((tag) => [tag.key, tag.name, coding.tags.includes(tag.id), tag.help]));
    this.drawButtons(parts.golds, card.golds.map(([value, label]) => [GOLD_KEYS[value], label, coding.gold === value]));
    const chosen = coding.gold in GOLD_KEYS ? "" : coding.gold;
    Object.assign(parts.choices, { hidden: !card.choices.length, value: chosen });
    Object.assign(parts.typed, { hidden: !card.typed, value: chosen });
    if (parts.note.value !== coding.note) parts.note.value = coding.note;
    parts.settle.hidden = !data.prefix;
    parts.noting.hidden = Boolean(data.prefix);
  }

  drawStatus() {
    const [state, text] = this.outbox.status;
    this.parts.saved.dataset.state = state;
    if (this.parts.saved.textContent !== text) this.parts.saved.textContent = text;
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector("[data-desk]");
  if (root.desk && root.desk.data.key !== data.key) {
    root.desk.close();
    root.desk = null;
  }
  root.desk ??= new Desk(root, data);
  root.desk.receive(data, (batch) => setStateValue("batch", batch));
  return () => root.desk.close();
}
