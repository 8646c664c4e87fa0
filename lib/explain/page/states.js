// The diagram of the states, and what holds in the chosen one.

function drawStates() {
  byId("states").replaceChildren();
  for (const { state: i } of snapshots()) {
    const state = coroutine().states[i];
    const input = Object.assign(element("input", ""), { type: "radio", name: "state", value: i });
    input.addEventListener("change", () => choose({ state: i }));
    const text = isNaN(state.name) ? `${state.kind}_suspend()` : state.expression;
    const code = element("code", "", ...highlight([text])[0]);
    const line = element("small", "", `line ${state.line}`);
    const node = element("label", "state", input, element("b", "", state.name), code, line);
    node.classList.toggle("final", state.kind === "final");
    node.title = state.expression;
    byId("states").append(node);
  }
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
  const bend = x + side * (50 - 48 / (Math.max(Math.abs(distance), 1) + 1));
  const start = from.offsetTop + from.offsetHeight / 2 + 6;
  const end = to.offsetTop + to.offsetHeight / 2 - 6;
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
  snapshots().forEach(({ state, next }, from) => {
    for (const target of next) {
      const to = snapshots().findIndex((each) => each.state === target);
      const d = pathBetween(nodes[from], nodes[to], to - from);
      picture.append(shape("path", { class: state === chosen.state ? "edge leaves" : "edge", d }));
    }
  });
  byId("states").querySelector("svg")?.remove();
  byId("states").append(picture);
}

const labelOf = (i) =>
  coroutine().lowered[coroutine().states[i].resumesAt].text.trim().split(":")[0];

function resumeSentence() {
  const { states } = coroutine();
  const { kind } = states[chosen.state];
  if (kind === "final") return "Not allowed: the coroutine has ended, and `done()` is true.";
  const start =
    kind === "initial"
      ? "Starts at the top of the body"
      : `Lands at \`${labelOf(chosen.state)}\`${kind === "pack" ? ", enters the element that suspended" : ""}`;
  const names = snapshot().next.map((i) => states[i].name);
  const next = names.join(", ").replace(/, (\w+)$/, " or $1");
  return `${start}, and runs ${next ? `to state ${next}` : "without suspending again"}.`;
}

/** What may keep an object that is listed from being there. */
function remarkOn(name) {
  if (snapshot().incomplete.includes(name)) return " (being built)";
  return snapshot().conditional.includes(name) ? " (if its operand ran)" : "";
}

function stateTitle() {
  const { name } = coroutine().states[chosen.state];
  return isNaN(name) ? `At the ${name} suspension` : `In state ${name}`;
}

function drawState() {
  const named = (name) => `\`${name}\`${remarkOn(name)}`;
  const steps = snapshot()
    .destroys.map((name) => `Destroys ${named(name)}.`)
    .concat("Frees the frame.");
  const rows = {
    Alive: prose(["promise", ...snapshot().alive].map(named).join(", ")),
    "resume()": prose(resumeSentence()),
    "destroy()": element("ol", "", ...steps.map((step) => element("li", "", prose(step)))),
  };
  const { line, nesting } = coroutine().states[chosen.state];
  if (nesting.length > 0) rows.Awaits = prose(nesting.join(" "));
  byId("state-title").replaceChildren(stateTitle(), element("small", "", `line ${line}`));
  byId("state").replaceChildren();
  for (const [title, content] of Object.entries(rows))
    byId("state").append(element("dt", "", title), element("dd", "", content));

  const input = byId("states").querySelector(`input[value="${chosen.state}"]`);
  input.checked = true;
  reveal(input.parentElement, byId("states").parentElement);
}
