// Links are real links, so they can be copied or opened in a tab. A plain click follows one without a reload:
// Streamlit reruns on a history event with whatever the URL then says, as it does for the Back button.

async function follow(link, href) {
  await window.misreadSaved?.();
  const stay = link.closest("[data-stay]");
  history.pushState({}, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
  if (!stay) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  if (link.matches(":focus-visible")) keepFocus(link);
}

// The rerun replaces the link, which would send a keyboard user back to the top.
function keepFocus(link) {
  const group = link.closest("[aria-label]")?.getAttribute("aria-label");
  const observer = new MutationObserver(() => {
    if (link.isConnected || document.activeElement !== document.body) return;
    const links = document.querySelectorAll(`.mr [aria-label="${CSS.escape(group ?? "")}"] a`);
    [...links].find((other) => other.textContent === link.textContent)?.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  setTimeout(() => observer.disconnect(), 3000);
}

function onClick(event) {
  const link = event.target.closest?.('.mr a[href^="./"]');
  if (!link || event.ctrlKey || event.metaKey || (event.shiftKey && !link.dataset.also)) return;
  event.preventDefault();
  follow(link, event.shiftKey ? link.dataset.also : link.href);
}

// Each point of a chart carries the link to its examples.
function onPointer(event) {
  const chart = event.target.closest?.(".js-plotly-plot");
  if (!chart?.on || chart.linked) return;
  chart.linked = true;
  chart.on("plotly_click", ({ points }) => points[0].customdata && follow(chart, points[0].customdata));
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("input, textarea, select, [role=dialog]")) return;
  document.querySelector(`.mr .presenting a[data-key="${CSS.escape(event.key)}"]`)?.click();
}

export default function () {
  if (window.misreadLinks) return;
  window.misreadLinks = true;
  document.addEventListener("click", onClick);
  document.addEventListener("pointerover", onPointer);
  document.addEventListener("keydown", onKey);
}
