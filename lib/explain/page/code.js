// The two panes of code.

const source = byId("source");
const lowered = byId("lowered");

/** Each of `lines` has its text, the source line that it stands for, and perhaps a note. */
function appendCode(pane, lines) {
  const indentOf = (text) => /^[ \t]*/.exec(text)[0].replaceAll("\t", "    ").length;
  const margin = lines.reduce(
    (least, { text }) => (text.trim() ? Math.min(least, indentOf(text)) : least),
    Infinity,
  );
  const nodes = highlight(lines.map(({ text }) => text.trimStart()));
  lines.forEach(({ text, line, note, gutter }, i) => {
    const code = element("span", "text", ...nodes[i]);
    // A line that wraps hangs below its own start.
    code.style.paddingLeft = `${Math.min(Math.max(indentOf(text) - margin, 0), 32) + 4}ch`;
    code.style.textIndent = "-4ch";
    code.normalize();
    const number = gutter ?? (i > 0 && lines[i - 1].line === line ? "" : line ?? "");
    const row = element("div", "line", element("span", "gutter", number), code);
    Object.assign(row, { id: `${pane.id}-${pane.children.length}`, role: "option", line, note });
    pane.append(row);
  });
}

function drawCode() {
  for (const pane of [source, lowered]) {
    pane.replaceChildren();
    pane.scrollTop = 0;
  }
  const { firstLine, macros } = coroutine();
  appendCode(source, coroutine().source.map((text, i) => ({ text, line: firstLine + i })));
  for (const { name, file, line, definition } of macros) {
    const note = `The macro \`${name}\`, as ${baseName(file)}:${line} defines it.`;
    const first = source.children.length;
    // Its backslashes are often aligned far to the right.
    const texts = definition.map((text) => text.replace(/\s+\\$/, " \\"));
    appendCode(source, texts.map((text, i) => ({ text, note, gutter: line + i })));
    source.children[first].classList.add("macro");
  }
  appendCode(lowered, coroutine().lowered);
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

const activeRow = (pane) => byId(pane.getAttribute("aria-activedescendant"));
const activate = (row) => row?.parentElement.setAttribute("aria-activedescendant", row.id);

/** Marks where the chosen state is on both sides. `still` is a pane that must not scroll. */
function markState(still) {
  const { kind, line, suspendsAt, resumesAt } = coroutine().states[chosen.state];
  for (const row of document.querySelectorAll(".line.chosen")) {
    row.classList.remove("chosen", "current");
    delete row.dataset.tag;
  }
  light(null);
  const mark = (row, tag) => {
    if (!row) return;
    row.classList.add("chosen");
    if (tag) row.dataset.tag = tag;
    activate(row);
    if (row.parentElement !== still) reveal(row, row.parentElement);
  };
  const isEdge = kind === "initial" || kind === "final";
  mark(rowsOf(source, line)[0]);
  mark(lowered.children[suspendsAt], isEdge ? "the runtime suspends" : "suspends");
  mark(lowered.children[resumesAt], "resumes");
}

function sentenceFor(row, counterparts) {
  const steps = counterparts.filter((each) => each.note);
  if (row.note) return row.note;
  if (!row.line) return "This line belongs to no line of the source.";
  if (row.parentElement === lowered) return `This stands for line ${row.line} of the source.`;
  if (steps.length > 1) return `Line ${row.line} becomes ${steps.length} steps. Point at each.`;
  return steps[0]?.note ?? `Line ${row.line} needs no step of its own.`;
}

function pointAt(row) {
  const other = row.parentElement === source ? lowered : source;
  const counterparts = rowsOf(other, row.line);
  light(row.line);
  row.ariaSelected = true;
  activate(row);
  const marked = counterparts.findLast((each) => each.classList.contains("chosen"));
  reveal(marked ?? counterparts.at(-1), other);
  say(sentenceFor(row, counterparts));
}

/** One line of source may have several suspensions, and each click on it takes the next. */
function stateAt(row) {
  const { states, lowered: lines } = coroutine();
  const own = snapshots().map(({ state }) => state);
  if (row.parentElement === source) {
    const here = own.filter((i) => states[i].line === row.line);
    return here.find((i) => i > chosen.state) ?? here[0];
  }
  const index = [...lowered.children].indexOf(row);
  const labelled = states.map((_, i) => i).slice(1, -1);
  const jumpsTo = (i) => lines[index].text.includes(`goto ${labelOf(i)};`);
  const here = labelled.filter((i) => states[i].line === row.line);
  const found =
    labelled.find(jumpsTo) ??
    own.find((i) => [states[i].suspendsAt, states[i].resumesAt].includes(index)) ??
    here.find((i) => states[i].resumesAt >= index) ??
    here.at(-1);
  return own.includes(found) ? found : undefined;
}

function chooseStateAt(row) {
  const state = stateAt(row);
  const { top } = row.getBoundingClientRect();
  if (state !== undefined) choose({ state }, row.parentElement);
  // A tag may have made a line above it wrap.
  row.parentElement.scrollTop += row.getBoundingClientRect().top - top;
  pointAt(row);
}

function listenTo(pane) {
  // Not mouseover, which also comes when a key has scrolled another row under the pointer.
  pane.addEventListener("pointermove", ({ target, pointerType }) => {
    const row = target.closest(".line");
    if (row && pointerType !== "touch" && row.ariaSelected !== "true") pointAt(row);
  });
  pane.addEventListener("click", ({ target }) => {
    const row = target.closest(".line");
    if (row) chooseStateAt(row);
  });
  // A press gives the focus too, and nothing may move until its click has come.
  pane.addEventListener("focus", () => {
    if (!pane.matches(":focus-visible")) return;
    const row = activeRow(pane) ?? pane.firstChild;
    pointAt(row);
    reveal(row, pane);
  });
  pane.addEventListener("keydown", (event) => {
    const rows = [...pane.children];
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -1e9, End: 1e9 };
    if (event.key === "Enter" && activeRow(pane)) chooseStateAt(activeRow(pane));
    if (!(event.key in moves)) return;
    event.preventDefault();
    const index = rows.indexOf(activeRow(pane)) + moves[event.key];
    const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
    pointAt(row);
    reveal(row, pane);
  });
}
