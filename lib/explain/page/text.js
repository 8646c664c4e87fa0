// Nodes for text. The user's text only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** A sentence in which `this` is code. The code may have a backtick of its own. */
function prose(sentence) {
  const parts = sentence.split(/(?<=^|[\s(])`(.+?)`(?=$|[\s,.:;)])/);
  return element("span", "", ...parts.map((part, i) => (i % 2 ? element("code", "", part) : part)));
}

const say = (sentence) => byId("note").replaceChildren(prose(sentence));
const quoted = (names) => names.map((name) => `\`${name}\``).join(", ");
const baseName = (path) => path.split("/").at(-1);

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
    /(?<label>(?:resume|try|if_constexpr|pack|declare)_+\d+(?=[:;]))/,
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
