// Reads what a program that was built with DECORO_TRACE wrote, and works out its frames at any event.

class TraceError extends Error {}

const EVENTS = ["create", "resume", "suspend", "finish", "await", "transfer", "destroy"];

function parseTrace(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    if (text.slice(0, 100).includes('"decoro"'))
      throw new TraceError("This trace is cut short or damaged. Run the program again, to its end.");
  }
  if (!file?.otherData?.decoro || !Array.isArray(file.traceEvents))
    throw new TraceError("This is not a trace from a program that was built with -DDECORO_TRACE.");
  if (file.otherData.decoro !== 1)
    throw new TraceError("This trace is from another version of decoro.");
  return file;
}

/** The coroutine of the report that a `create` event is of, if the page has it. */
function entryFor({ function: name, file, lines }) {
  const namesakes = report.coroutines.filter(
    (each) => each.name === name && baseName(each.file) === file,
  );
  const linesOf = ({ states }) => states.slice(0, -1).map(({ line }) => line).join(" ");
  const entry = namesakes.find((each) => linesOf(each) === lines);
  if (namesakes.length && !entry)
    throw new TraceError(
      `This trace is from other source: ${name} in ${file} suspends at other lines. ` +
        "Build and run the program again.",
    );
  return entry;
}

/** Each event gets the `origin` of its frame: what its `create` says. */
function readTrace(text) {
  const file = parseTrace(text);
  const origins = new Map();
  const events = file.traceEvents.filter((each) => each?.cat === "decoro").map(({ tid, ts, args }) => {
    const event = { ...args, id: tid, time: ts };
    const isNumber = (key) => Number.isFinite(event[key]) && event[key] >= 0;
    if (event.event === "create")
      origins.set(tid, { ...event, name: `${event.function} #${tid}`, entry: entryFor(event) });
    event.origin = origins.get(tid);
    const isSound =
      EVENTS.includes(event.event) &&
      ["id", "time", "thread", "label", "line", "other"].every(isNumber) &&
      event.origin &&
      (!event.other || origins.has(event.other)) &&
      (!event.origin.entry || event.label + 1 in event.origin.entry.states);
    if (!isSound) throw new TraceError("This trace is damaged: an event in it makes no sense.");
    return event;
  });
  if (!events.length) throw new TraceError("This trace has no events.");
  if (!events.some(({ origin }) => origin.entry))
    throw new TraceError(
      `This trace is from other source: it has none of the coroutines of ${baseName(report.input)}.`,
    );
  return { events, origins, dropped: Number(file.otherData.dropped) || 0 };
}

/** The frames after the first `count` events, by number. */
function framesAfter(events, count) {
  const frames = new Map();
  for (const { event, id, label, line, other, origin } of events.slice(0, count)) {
    if (event === "create") frames.set(id, { id, origin, status: "not started", label, line });
    const frame = frames.get(id);
    if (!frame) continue;
    if (event === "resume") Object.assign(frame, { status: "running", label, line, wait: {} });
    if (event === "suspend" || event === "await")
      Object.assign(frame, { status: "suspended", label, line });
    if (event === "finish") Object.assign(frame, { status: "finished", link: null });
    if (event === "destroy") frame.isGone = true;
    if (event === "await" && frames.has(other)) frames.get(other).link = { frame, wait: frame.wait };
  }
  return frames;
}

/** The live frames. In each chain, one awaits the next. */
function chainsOf(frames) {
  const live = [...frames.values()].filter(({ isGone }) => !isGone);
  // A link lasts until the coroutine that made it resumes.
  const awaiterOf = ({ link }) =>
    link && !link.frame.isGone && link.frame.wait === link.wait ? link.frame : null;
  const awaiting = new Set(live.map(awaiterOf));
  return live
    .filter((frame) => !awaiting.has(frame))
    .map((innermost) => {
      const chain = new Set();
      for (let each = innermost; each && !chain.has(each); each = awaiterOf(each)) chain.add(each);
      return [...chain].reverse();
    });
}
