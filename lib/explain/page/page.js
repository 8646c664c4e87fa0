// What is chosen, and the start. The report is the one that --explain=json writes.

const report = JSON.parse(byId("report").textContent);
const chosen = { coroutine: -1, instance: -1, state: 0 };
const coroutine = () => report.coroutines[chosen.coroutine];
const instance = () => coroutine().instances[chosen.instance];
/** The states of the chosen instantiation, or those of a template that has none. */
const snapshots = () =>
  instance()?.states ?? coroutine().states.map((each, state) => ({ ...each, state }));
const snapshot = () => snapshots().find(({ state }) => state === chosen.state);

function drawCoroutine() {
  const { name, file, line, instances } = coroutine();
  document.title = `${name} – decoro`;
  byId("coroutine").selectedIndex = chosen.coroutine;
  byId("place").textContent = `${baseName(file)}:${line}`;
  byId("place").title = file;
  byId("instance").replaceChildren(...instances.map((each) => new Option(each.name)));
  byId("instance").hidden = instances.every((each) => each.name === name);
  drawCode();
}

/** Where the focus is, as a function that puts it back once the panes have been drawn again. */
function focusKeeper() {
  const focused = document.activeElement;
  const isState = byId("states").contains(focused);
  const isField = byId("frame").contains(focused);
  return () => {
    if (focused.isConnected && !focused.hidden) return;
    const heir = isState ? "#states :checked" : isField ? ".field" : "#coroutine";
    (document.querySelector(heir) ?? byId("coroutine")).focus({ preventScroll: true });
  };
}

/** Changes what is shown. `still` is a pane that must not scroll. */
function choose(changes, still) {
  const refocus = focusKeeper();
  const before = { ...chosen };
  const isAnother = (changes.coroutine ?? chosen.coroutine) !== chosen.coroutine;
  Object.assign(chosen, isAnother ? { instance: 0, state: 1 } : {}, changes);
  if (!snapshot()) chosen.state = snapshots()[1].state;
  if (isAnother) drawCoroutine();
  if (isAnother || chosen.instance !== before.instance) drawStates();
  byId("instance").selectedIndex = chosen.instance;
  drawFrame();
  drawState();
  drawEdges();
  markState(still);
  refocus();
  const { expression } = coroutine().states[chosen.state];
  say(
    `${stateTitle()}, \`${instance()?.name ?? coroutine().name}\` waits at \`${expression}\`. ` +
      "Point at a line or a field to see why it is there.",
  );
  writeAddress();
}

function onKey(key, action) {
  addEventListener("keydown", (event) => {
    if (event.key !== key || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

function titleOf(entry) {
  const alike = (key) => report.coroutines.filter((each) => each[key] === entry[key]).length > 1;
  if (entry.name.endsWith("lambda")) return `${entry.name}, line ${entry.line}`;
  if (alike("signature")) return `${entry.signature}, line ${entry.line}`;
  return alike("name") ? entry.signature : entry.name;
}

function start() {
  const stops = report.coroutines.flatMap(({ instances }, coroutine) =>
    Array.from({ length: instances.length || 1 }, (_, instance) => ({ coroutine, instance })),
  );
  const step = (by) => {
    const isHere = (stop) => stop.coroutine === chosen.coroutine && stop.instance === chosen.instance;
    choose(stops.at((stops.findIndex(isHere) + by) % stops.length));
  };
  for (const entry of report.coroutines) byId("coroutine").append(new Option(titleOf(entry)));
  for (const id of ["coroutine", "instance"])
    byId(id).addEventListener("change", () => choose({ [id]: byId(id).selectedIndex }));
  for (const [id, key, by] of [["previous", "[", -1], ["next", "]", 1]]) {
    byId(id).disabled = stops.length === 1;
    byId(id).addEventListener("click", () => step(by));
    onKey(key, () => step(by));
  }
  listenTo(source);
  listenTo(lowered);
  new ResizeObserver(drawEdges).observe(byId("states"));
  addEventListener("hashchange", followAddress);
  followAddress();
  startPlayer();
}

/** The system's, until the switch is used. A browser may refuse a page its storage. */
function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let theme = null;
  try {
    theme = localStorage.getItem("decoro-theme");
  } catch {}
  const isDark = () => (theme ? theme === "dark" : system.matches);
  const apply = () => document.documentElement.classList.toggle("dark", isDark());
  system.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    theme = isDark() ? "light" : "dark";
    apply();
    try {
      localStorage.setItem("decoro-theme", theme);
    } catch {}
  });
  apply();
}

startTheme();
if (report.coroutines.length) {
  start();
} else {
  for (const part of document.querySelectorAll("main, header > :not(h1)")) part.hidden = true;
  byId("note").append(element("span", "", `No coroutines in ${report.input}.`));
}
