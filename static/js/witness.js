// Remembers the newest receipt seen for each campaign, and warns if the history no longer holds it.

const MOST_UNCONFIRMED = 10;
const MOST_LOST = 20;
const byId = (id) => document.getElementById(id);
const key = `witness-${byId("state").dataset.campaign}`;
const entryOf = ({ receipt }) => Number.parseInt(receipt, 10);

// `seen` is the newest that the site has confirmed, and any seen since. `lost` is the evidence.
const recall = () => ({ seen: [], lost: [], ...JSON.parse(localStorage.getItem(key)) });
function remember(changes) {
  localStorage.setItem(key, JSON.stringify({ ...recall(), ...changes }));
  show();
}

function show() {
  const showsNoted = "showsNoted" in byId("witness").dataset;
  const lost = recall().lost.filter(({ isNoted }) => showsNoted || !isNoted);
  const lines = lost.map(
    ({ receipt, at }) => `Receipt ${receipt}, of ${new Date(at).toLocaleString()}`,
  );
  if (lines.join("") === byId("witness-lost").textContent) return; // or it would be announced again
  byId("witness-lost").replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  byId("witness").hidden = !lost.length;
  byId("witness-restored").hidden = !lost.some(({ wasRestored }) => wasRestored);
}

function note() {
  remember({ lost: recall().lost.map((each) => ({ ...each, isNoted: true })) });
  Object.assign(byId("main"), { tabIndex: -1 }).focus();
}

// Only a clear answer counts. Being offline or signed out, or a fault on the server, is none.
async function ask(seen) {
  const query = new URLSearchParams(seen.map((each) => ["entry", entryOf(each)]));
  try {
    const reply = await fetch(`${byId("witness").dataset.source}?${query}`, { redirect: "error" });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

export async function confirmReceipts() {
  const asked = byId("witness") ? recall().seen : [];
  const answer = asked.length ? await ask(asked) : null;
  if (!answer?.receipts) return;
  // Another tab may have dealt with some meanwhile, or added its own.
  const { seen, lost } = recall();
  const wasAsked = ({ receipt }) => asked.some((each) => each.receipt === receipt);
  const isHeld = ({ receipt }) => answer.receipts.includes(receipt);
  const answered = seen.filter(wasAsked).sort((a, b) => entryOf(b) - entryOf(a));
  const gone = answered.find((each) => !isHeld(each));
  const wasRestored = new Date(answer.restored_at) > new Date(gone?.at);
  remember({
    seen: [...answered.filter(isHeld).slice(0, 1), ...seen.filter((each) => !wasAsked(each))],
    lost: gone ? [...lost, { ...gone, wasRestored }].slice(-MOST_LOST) : lost,
  });
}

let lastOnPage;

function witness() {
  const { receipt, held, changed: at } = byId("state").dataset;
  if (receipt === lastOnPage) return;
  lastOnPage = receipt;
  // An update vouches for the page's last entry itself, as an answer to `ask` would.
  const [oldest, ...rest] = recall().seen.filter((each) => ![receipt, held].includes(each.receipt));
  const others = oldest ? [oldest, ...rest.slice(-MOST_UNCONFIRMED)] : [];
  remember({ seen: [...others, { receipt, at }] });
  if (oldest) confirmReceipts();
}

if (byId("witness")) {
  byId("witness-noted")?.addEventListener("click", note);
  addEventListener("storage", (event) => event.key === key && show());
  document.addEventListener("htmx:afterSettle", witness);
  witness();
}
