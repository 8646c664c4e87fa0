// The frame, field by field.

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
  // Its height grows with the logarithm of its size, and its bar is to scale.
  if (field) {
    box.style.minHeight = `${21 + Math.min(Math.max(Math.log2(field.size / 16), 0) * 6, 70)}px`;
    box.style.setProperty("--share", `${(100 * field.size) / instance().size}%`);
  }
  box.tabIndex = 0;
  const facts = [
    `\`${member.name}\` has the type \`${type}\`${field ? ` and the offset ${field.offset}` : ""}: ${member.reason}.`,
    field?.sharesWith.length ? `It shares storage with ${quoted(field.sharesWith)}.` : "",
    isAlive ? "" : "It is not alive in this state.",
    snapshot().conditional.includes(member.name) ? "It is alive only if its operand ran." : "",
    snapshot().incomplete.includes(member.name) ? "It is still being built in this state." : "",
  ].join(" ");
  const explain = () => {
    light(member.line);
    reveal(rowsOf(source, member.line)[0], source);
    say(facts);
  };
  box.addEventListener("pointermove", explain);
  box.addEventListener("click", explain);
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
