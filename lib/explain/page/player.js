// Plays a trace forward and back.

const player = { trace: null, step: 0, timer: null };
const MOST_CHAINS = 24;
const MOST_LINKS = 8;

function eventSentence({ event, origin, other, label, line, thread }, frame, before) {
  const name = `\`${origin.name}\``;
  const partner = other ? `\`${player.trace.origins.get(other).name}\`` : "code outside any lowered coroutine";
  const isTransfer = before?.event === "transfer" && before.id === other && before.other === frame.id;
  const where = label ? `at label ${label}, line ${line}` : "at the top of its body";
  const sentence = {
    create: `${name} is called by ${partner}. It has a frame, and its body has not run.`,
    resume: `${name} ${label ? "resumes" : "starts"} ${where}, ${isTransfer ? "in place of" : `on thread ${thread}, from`} ${partner}.`,
    suspend: `${name} suspends ${where}.`,
    finish: `${name} has reached its final suspension.`,
    await: `${name} awaits ${partner}.`,
    transfer: other
      ? `${name} transfers to ${partner}, which runs in its place.`
      : `${name} transfers to \`noop_coroutine\`, or to a coroutine that is not lowered.`,
    destroy:
      other === frame.id
        ? `${name} is destroyed as it ends, and its frame is freed.`
        : `${name} is destroyed by ${partner}, and its frame is freed.`,
  }[event];
  return origin.entry ? sentence : `${sentence} Its code is not on this page.`;
}

function frameChip({ origin, status, label, line }, isSubject) {
  const place = `label ${label}, line ${line}`;
  const where = { running: `running from ${place}`, suspended: `suspended at ${place}` }[status];
  const chip = element("span", "live", element("code", "", origin.name), ` ${where ?? status}`);
  chip.classList.toggle("running", status === "running");
  chip.classList.toggle("subject", isSubject);
  return chip;
}

function drawChains(frames, subject) {
  const all = chainsOf(frames);
  const shown = all.filter((chain, i) => i >= all.length - MOST_CHAINS || chain.includes(subject));
  const nodes = shown.map((chain) => {
    const hidden = Math.max(chain.length - MOST_LINKS, 0);
    const chips = chain.slice(hidden).map((frame) => frameChip(frame, frame === subject));
    const parts = [...(hidden ? [`a chain of ${hidden} more`] : []), ...chips];
    const joined = parts.flatMap((part, i) => (i ? [element("span", "", " awaits "), part] : [part]));
    return element("div", "chain", ...joined);
  });
  if (all.length > shown.length) nodes.push(`and ${all.length - shown.length} older chains`);
  byId("chains").replaceChildren(...(nodes.length ? nodes : ["No frame is alive."]));
  reveal(byId("chains").querySelector(".subject"), byId("chains"));
}

/** The trace has the size of a frame, and not its template arguments. */
function instancesFor({ entry, size }, state) {
  const able = entry.instances.filter(({ states }) => states.some((each) => each.state === state));
  const sized = able.filter((each) => each.size === size);
  return sized.length ? sized : able;
}

/** Shows the frame's place on both sides. Returns what is in doubt about that. */
function showPlace({ origin, status, label }) {
  const { entry } = origin;
  const state = status === "finished" ? entry.states.length - 1 : label;
  const fitting = instancesFor(origin, state);
  const index = Math.max(entry.instances.indexOf(fitting[0]), 0);
  choose({ coroutine: report.coroutines.indexOf(entry), instance: index, state });
  const { line, suspendsAt, resumesAt } = entry.states[chosen.state];
  const at = status === "running" ? resumesAt : suspendsAt;
  for (const row of [rowsOf(source, line)[0], lowered.children[at]]) {
    row?.classList.add("current");
    reveal(row, row?.parentElement);
  }
  return fitting.length > 1 ? " The trace does not say which instantiation it is." : "";
}

function goTo(step) {
  const { events } = player.trace;
  player.step = Math.max(0, Math.min(step, events.length));
  if (player.step === events.length) pause();
  const event = events[player.step - 1];
  const frames = framesAfter(events, player.step);
  const frame = frames.get(event?.id);
  byId("step").value = player.step;
  byId("clock").textContent =
    `event ${player.step} of ${events.length}` +
    (event ? `, thread ${event.thread}, ${event.time.toFixed(1)} µs` : "");
  drawChains(frames, frame);
  for (const row of document.querySelectorAll(".line.current")) row.classList.remove("current");
  if (!event) return say("The program has not called a coroutine yet. Step forward, or play.");
  const doubt = event.origin.entry ? showPlace(frame) : "";
  const before = events.slice(0, player.step - 1).findLast(({ thread }) => thread === event.thread);
  say(eventSentence(event, frame, before) + doubt);
}

function pause() {
  clearInterval(player.timer);
  player.timer = null;
  byId("play").textContent = "Play";
}

function play() {
  if (player.step === player.trace.events.length) goTo(0);
  player.timer = setInterval(() => goTo(player.step + 1), 900);
  byId("play").textContent = "Pause";
  goTo(player.step + 1);
}

function load(text) {
  pause();
  player.trace = null;
  let problem = "";
  try {
    player.trace = readTrace(text);
  } catch (error) {
    if (!(error instanceof TraceError)) throw error;
    problem = error.message;
  }
  const { events, dropped } = player.trace ?? {};
  if (dropped)
    problem =
      `The trace is cut short: it has the first ${events.length} events, and ${dropped} more ` +
      "did not fit. Define DECORO_TRACE_EVENTS to keep more.";
  byId("player").hidden = false;
  byId("problem").textContent = problem;
  byId("problem").classList.toggle("remark", Boolean(player.trace));
  byId("controls").hidden = byId("chains").hidden = !player.trace;
  choose({});
  if (!player.trace) return;
  byId("step").max = events.length;
  goTo(0);
}

function startPlayer() {
  const seek = (step) => {
    pause();
    goTo(step);
  };
  for (const [id, key, by] of [["back", ",", -1], ["forward", ".", 1]]) {
    byId(id).addEventListener("click", () => seek(player.step + by));
    onKey(key, () => player.trace && seek(player.step + by));
  }
  byId("step").addEventListener("input", () => seek(Number(byId("step").value)));
  byId("play").addEventListener("click", () => (player.timer ? pause() : play()));
  byId("open").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) load(await target.files[0].text());
    target.value = "";
  });
  const embedded = JSON.parse(byId("trace").textContent);
  if (embedded !== null) load(embedded);
}
