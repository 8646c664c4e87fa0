// The address names what is shown by its text, so that a link outlives an edit of the source.

/** Names that occur more than once get `~2`, `~3` and so on. */
function distinct(names) {
  const counts = new Map();
  return names.map((name) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) === 1 ? name : `${name}~${counts.get(name)}`;
  });
}

function keysOf({ instances, states }) {
  const isEdge = ({ kind }) => kind === "initial" || kind === "final";
  return {
    coroutine: distinct(report.coroutines.map(({ signature }) => signature)),
    instance: distinct(instances.map(({ name }) => name)),
    state: distinct(states.map((state) => (isEdge(state) ? state.kind : state.expression))),
  };
}

function writeAddress() {
  const keys = keysOf(coroutine());
  const parts = ["coroutine", ...(byId("instance").hidden ? [] : ["instance"]), "state"];
  const address = new URLSearchParams(parts.map((part) => [part, keys[part][chosen[part]]]));
  history.replaceState(null, "", `#${address}`);
}

/** A number is a position in the list, as in the links of version 0.1.0. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const changes = { coroutine: 0 };
  let missing;
  for (const part of ["coroutine", "instance", "state"]) {
    const wanted = address.get(part);
    if (wanted === null || missing) continue;
    const keys = keysOf(report.coroutines[changes.coroutine])[part];
    let index = /^\d+$/.test(wanted) ? Number(wanted) : keys.indexOf(wanted);
    // Its parameters may have changed.
    if (index < 0 && part === "coroutine") {
      const namesakes = report.coroutines.filter(({ name }) => `${wanted}(`.startsWith(`${name}(`));
      if (namesakes.length === 1) index = report.coroutines.indexOf(namesakes[0]);
    }
    if (index in keys) changes[part] = index;
    else if (wanted !== "0") missing = `The link names the ${part} \`${wanted}\`, which is not here.`;
  }
  choose(changes);
  if (missing) say(missing);
}
