export function getInstance(holder, options, row, output, gold, text, id) {
  const card = Object.assign(document.createElement("article"), { className: "card" });
  card.textContent = `${row[id]} ${row[text]} A: ${row.A}. B: ${row.B}. Gold: ${row[gold]}. System: ${row[output]}.`;
  holder.replaceChildren(card);
}
