// Draws the report that --explain=json also writes. The user's text only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const chosen = { coroutine: 0, instance: 0, state: 0 };
const coroutine = () => report.coroutines[chosen.coroutine];
const instance = () => coroutine().instances[chosen.instance];
const source = byId("source");
const lowered = byId("lowered");
const HINT = "Point at a line on either side, or at a field of the frame, to see why it is there.";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** A sentence in which `this` is code. */
function prose(sentence) {
  const parts = sentence.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));
  return element("span", "", ...parts);
}

const say = (sentence) => byId("note").replaceChildren(prose(sentence));
const quoted = (names) => names.map((name) => `\`${name}\``).join(", ");

// Code

const KEYWORDS =
  "alignas alignof auto bool break case catch char class const const_cast constexpr continue " +
  "decltype default delete do double else enum false float for goto if inline int long mutable " +
  "new noexcept nullptr operator reinterpret_cast requires return short signed sizeof static " +
  "static_cast struct switch template this throw true try typedef typename union unsigned using " +
  "void volatile while";
const TOKENS = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<string>R"(?<fence>[^(\s]*)\([^]*?\)\k<fence>"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')/,
    /(?<await>co_(?:await|yield|return)\b)/,
    /(?<label>(?:resume|waypoint)_+\d+(?=[:;]))/,
    /(?<library>decoro::\w+|DECORO_\w+)/,
    new RegExp(`(?<keyword>(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`),
    /(?<number>\d[\w.']*)/,
    /\w+|[^]/,
  ]
    .map((each) => each.source)
    .join("|"),
  "g",
);

/** The nodes of each line. A comment or a raw string may run over several. */
function highlight(lines) {
  const nodes = [[]];
  for (const token of lines.join("\n").matchAll(TOKENS)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name]);
    token[0].split("\n").forEach((text, i) => {
      if (i) nodes.push([]);
      nodes.at(-1).push(kind ? element("span", kind, text) : text);
    });
  }
  return nodes;
}

/** Each of `lines` has its text, the source line that it stands for, and perhaps a note. */
function drawCode(pane, lines) {
  const indentOf = (text) => /^[ \t]*/.exec(text)[0].replaceAll("\t", "    ").length;
  const margin = lines.reduce(
    (least, { text }) => (text.trim() ? Math.min(least, indentOf(text)) : least),
    Infinity,
  );
  const nodes = highlight(lines.map(({ text }) => text.trimStart()));
  pane.replaceChildren();
  lines.forEach(({ text, line, note }, i) => {
    const code = element("span", "text", ...nodes[i]);
    // A line that wraps hangs below its own start.
    code.style.paddingLeft = `${Math.min(Math.max(indentOf(text) - margin, 0), 32) + 4}ch`;
    code.style.textIndent = "-4ch";
    code.normalize();
    const repeats = i > 0 && lines[i - 1].line === line;
    const row = element("div", "line", element("span", "gutter", repeats ? "" : line ?? ""), code);
    Object.assign(row, { id: `${pane.id}-${i}`, role: "option", line, note });
    pane.append(row);
  });
  pane.scrollTop = 0;
}

const rowsOf = (pane, line) => [...pane.children].filter((row) => line && row.line === line);

/** Scrolls the pane alone, and only if the row is out of sight. */
function reveal(row, pane) {
  if (!row) return;
  const top = row.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top + row.offsetHeight > pane.clientHeight)
    pane.scrollTop += top - pane.clientHeight / 2;
}

function light(line) {
  for (const row of [...source.children, ...lowered.children]) {
    row.classList.toggle("lit", Boolean(line) && row.line === line);
    row.ariaSelected = false;
  }
}

function pointAt(row) {
  const pane = row.parentElement;
  const other = pane === source ? lowered : source;
  const counterparts = rowsOf(other, row.line);
  light(row.line);
  row.ariaSelected = true;
  pane.setAttribute("aria-activedescendant", row.id);
  reveal(counterparts.at(-1), other);
  const steps = counterparts.filter((each) => each.note);
  if (row.note) say(row.note);
  else if (!row.line) say(HINT);
  else if (pane === lowered) say(`This stands for line ${row.line} of the source.`);
  else if (steps.length > 1) say(`Line ${row.line} becomes ${steps.length} steps. Point at each.`);
  else say(steps[0]?.note ?? `Line ${row.line} needs no step of its own.`);
}

function listenTo(pane) {
  const current = () => byId(pane.getAttribute("aria-activedescendant"));
  // Not mouseover, which also comes when a key has scrolled another row under the pointer.
  pane.addEventListener("pointermove", ({ target }) => {
    const row = target.closest(".line");
    if (row && row.ariaSelected !== "true") pointAt(row);
  });
  pane.addEventListener("click", ({ target }) => {
    const row = target.closest(".line");
    if (row) chooseStateAt(row);
  });
  pane.addEventListener("focus", () => {
    const row = current() ?? pane.firstChild;
    pointAt(row);
    reveal(row, pane);
  });
  pane.addEventListener("keydown", (event) => {
    const rows = [...pane.children];
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -1e9, End: 1e9 };
    if (event.key === "Enter" && current()) chooseStateAt(current());
    if (!(event.key in moves)) return;
    event.preventDefault();
    const index = rows.indexOf(current()) + moves[event.key];
    const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
    pointAt(row);
    reveal(row, pane);
  });
}

/** Where a line has several suspensions, each click takes the next. */
function chooseStateAt(row) {
  const here = coroutine().states.flatMap(({ line }, i) => (line === row.line ? [i] : []));
  if (here.length) choose({ state: here.find((i) => i > chosen.state) ?? here[0] });
  pointAt(row);
}

// The state diagram

function drawStates() {
  byId("states").replaceChildren();
  coroutine().states.forEach((state, i) => {
    const input = Object.assign(element("input", ""), { type: "radio", name: "state" });
    input.addEventListener("change", () => choose({ state: i }));
    const code = element("code", "", ...highlight([state.expression])[0]);
    const text = element("span", "", code, element("small", "", `line ${state.line}`));
    const node = element("label", "state", input, element("b", "", state.name), text);
    node.classList.toggle("final", state.kind === "final");
    node.title = state.expression;
    byId("states").append(node);
  });
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** An edge to the next state is straight. The others bend: onwards on the right, back on the left. */
function pathBetween(from, to, distance) {
  if (distance === 1)
    return `M${from.offsetLeft + from.offsetWidth / 2} ${from.offsetTop + from.offsetHeight} V${to.offsetTop}`;
  const side = distance > 0 ? 1 : -1;
  const x = from.offsetLeft + (side > 0 ? from.offsetWidth : 0);
  const bend = x + side * (78 - 84 / (Math.max(Math.abs(distance), 1) + 1));
  const start = from.offsetTop + from.offsetHeight / 2 + 10;
  const end = to.offsetTop + to.offsetHeight / 2 - 10;
  return `M${x} ${start} C${bend} ${start} ${bend} ${end} ${x + side} ${end}`;
}

function drawEdges() {
  const nodes = byId("states").querySelectorAll(".state");
  const marker = { viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 9, markerHeight: 9 };
  const arrow = (id) =>
    shape(
      "marker",
      { id, ...marker, orient: "auto", markerUnits: "userSpaceOnUse" },
      shape("path", { d: "M0 0 L10 5 L0 10 z" }),
    );
  const picture = shape("svg", { "aria-hidden": true }, arrow("arrow"), arrow("chosen-arrow"));
  coroutine().states.forEach(({ next }, from) => {
    for (const to of next) {
      const d = pathBetween(nodes[from], nodes[to], to - from);
      picture.append(shape("path", { class: from === chosen.state ? "edge leaves" : "edge", d }));
    }
  });
  byId("states").querySelector("svg")?.remove();
  byId("states").append(picture);
}

// The frame

function drawField(member, field) {
  const isAlive = member.aliveIn.includes(chosen.state);
  const type = field ? field.type : member.writtenType;
  const box = element(
    "div",
    `field ${member.role} ${isAlive ? "alive" : "dead"}`,
    element("b", "", member.name),
    element("span", "type", type),
    element("span", "bytes", field ? `${field.size} B` : ""),
  );
  box.style.minHeight = `${Math.min(14 + (field?.size ?? 0) * 1.7, 70)}px`;
  box.tabIndex = 0;
  const facts = [
    `\`${type}\`${field ? ` at offset ${field.offset}` : ""}: ${member.reason}.`,
    field?.sharesWith.length ? `It shares storage with ${quoted(field.sharesWith)}.` : "",
    isAlive ? "" : "It is not alive in this state.",
  ].join(" ");
  const explain = () => {
    light(member.line);
    reveal(rowsOf(source, member.line)[0], source);
    say(facts);
  };
  box.addEventListener("pointerenter", explain);
  box.addEventListener("focus", explain);
  return box;
}

function drawFrame() {
  const { members } = coroutine();
  const frame = byId("frame");
  const addBand = (offset, ...boxes) => {
    const fields = element("div", boxes.length > 1 ? "fields shared" : "fields", ...boxes);
    frame.append(element("div", "band", element("span", "offset", offset), fields));
  };
  frame.replaceChildren();
  if (!instance()) {
    byId("size").textContent = "";
    frame.append(element("p", "", "This template is never instantiated, so it has no sizes."));
    for (const member of members) if (member.writtenType) addBand("", drawField(member));
    return;
  }
  const { fields, size, alignment } = instance();
  byId("size").textContent = `${size} bytes, aligned to ${alignment}`;
  let end = 0;
  const padTo = (offset) => {
    if (offset > end) addBand(end, element("div", "padding", `${offset - end} B of padding`));
  };
  for (let i = 0; i < fields.length; ) {
    const { offset } = fields[i];
    const boxes = [];
    padTo(offset);
    do {
      end = Math.max(end, fields[i].offset + fields[i].size);
      boxes.push(drawField(members[fields[i].member], fields[i]));
    } while (++i < fields.length && fields[i].offset < end);
    addBand(offset, ...boxes);
  }
  padTo(size);
}

// The chosen state

function resumeSentence(state) {
  const { lowered: lines, states } = coroutine();
  if (state.kind === "final") return "Not allowed: the coroutine has ended, and `done()` is true.";
  const start =
    state.kind === "initial"
      ? "Starts at the top of the body"
      : state.kind === "pack"
        ? "Lands in the element that suspended"
        : `Lands at \`${lines[state.resumesAt].text.trim().split(":")[0]}\``;
  const next = state.next.map((i) => states[i].name).join(", ").replace(/, (\w+)$/, " or $1");
  return `${start}, and runs ${next ? `to state ${next}` : "for ever"}.`;
}

function drawState() {
  const state = coroutine().states[chosen.state];
  const trivial = (instance()?.fields ?? []).filter((field) => !field.hasDestructor);
  const steps = state.destroys
    .filter((name) => !trivial.some((field) => field.name === name))
    .map((name) => `Destroys \`${name}\`.`)
    .concat("Frees the frame.");
  const rows = {
    Alive: prose(quoted(["promise", ...state.alive])),
    "resume()": prose(resumeSentence(state)),
    "destroy()": element("ol", "", ...steps.map((step) => element("li", "", prose(step)))),
  };
  byId("state-title").replaceChildren(
    isNaN(state.name) ? `At the ${state.name} suspension` : `In state ${state.name}`,
    element("small", "", `line ${state.line}`),
  );
  byId("state").replaceChildren();
  for (const [title, content] of Object.entries(rows))
    byId("state").append(element("dt", "", title), element("dd", "", content));

  for (const row of document.querySelectorAll(".line.chosen")) {
    row.classList.remove("chosen");
    delete row.dataset.tag;
  }
  const tag = (row, text) => {
    row?.classList.add("chosen");
    if (row && text) row.dataset.tag = text;
    reveal(row, row?.parentElement);
  };
  tag(rowsOf(source, state.line)[0]);
  tag(lowered.children[state.suspendsAt], isNaN(state.name) ? "the runtime suspends" : "suspends");
  tag(lowered.children[state.resumesAt], "resumes");
  const input = byId("states").querySelectorAll("input")[chosen.state];
  input.checked = true;
  reveal(input.parentElement, byId("states").parentElement);
}

function drawCoroutine() {
  const { name, file, line, instances, firstLine } = coroutine();
  document.title = `${name} – decoro`;
  byId("coroutine").selectedIndex = chosen.coroutine;
  byId("place").textContent = `${file}:${line}`;
  byId("instance").replaceChildren(...instances.map((each) => new Option(each.name)));
  byId("instance").hidden = instances.every((each) => each.name === name);
  drawCode(source, coroutine().source.map((text, i) => ({ text, line: firstLine + i })));
  drawCode(lowered, coroutine().lowered);
  for (const pane of [source, lowered]) pane.removeAttribute("aria-activedescendant");
  drawStates();
  say(HINT);
}

/** Changes what is shown. The address follows, so that a link can name a coroutine and a state. */
function choose(changes) {
  const within = (value, list) => Math.max(0, Math.min(Math.trunc(value) || 0, list.length - 1));
  const isAnother = "coroutine" in changes;
  Object.assign(chosen, isAnother ? { instance: 0, state: 1 } : {}, changes);
  chosen.coroutine = within(chosen.coroutine, report.coroutines);
  chosen.instance = within(chosen.instance, coroutine().instances);
  chosen.state = within(chosen.state, coroutine().states);
  if (isAnother) drawCoroutine();
  byId("instance").selectedIndex = chosen.instance;
  drawFrame();
  drawState();
  drawEdges();
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
}

function followAddress() {
  choose({ coroutine: 0, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
}

function start() {
  const step = (by) => {
    const count = report.coroutines.length;
    choose({ coroutine: (chosen.coroutine + by + count) % count });
  };
  for (const { name, line } of report.coroutines)
    byId("coroutine").append(new Option(name.endsWith("lambda") ? `${name}, line ${line}` : name));
  for (const id of ["coroutine", "instance"])
    byId(id).addEventListener("change", () => choose({ [id]: byId(id).selectedIndex }));
  for (const [id, key, by] of [["previous", "[", -1], ["next", "]", 1]]) {
    byId(id).disabled = report.coroutines.length === 1;
    byId(id).addEventListener("click", () => step(by));
    addEventListener("keydown", (event) => event.key === key && !event.metaKey && step(by));
  }
  listenTo(source);
  listenTo(lowered);
  addEventListener("resize", drawEdges);
  addEventListener("hashchange", followAddress);
  followAddress();
}

const root = document.documentElement;
const darkness = matchMedia("(prefers-color-scheme: dark)");
const followSystem = () => root.classList.toggle("dark", darkness.matches);
darkness.addEventListener("change", followSystem);
followSystem();
byId("theme").addEventListener("click", () => root.classList.toggle("dark"));

if (report.coroutines.length) {
  start();
} else {
  for (const part of document.querySelectorAll("main, header > :not(h1)")) part.hidden = true;
  byId("note").textContent = `No coroutines in ${report.input}.`;
}
