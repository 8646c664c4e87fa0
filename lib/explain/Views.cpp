//===- Views.cpp - The state graph, the page, and what all views share ------------------------===//
#include "explain/Views.h"

#include "explain/Page.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace decoro::explain {
namespace {

/// Graphviz gives a meaning to `\` and `&` in a label, and to nothing else.
std::string label(llvm::ArrayRef<std::string> lines) {
  std::string text = "label=\"";
  for (const std::string &line : lines) {
    for (const char byte : llvm::json::isUTF8(line) ? line : llvm::json::fixUTF8(line))
      if (byte == '&')
        text += "&amp;";
      else if (byte == '"' || byte == '\\')
        text += {'\\', byte};
      else
        text += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    text += "\\l";
  }
  return text + '"';
}

std::string asDot(const Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "digraph coroutines {\n  fontname=monospace; labeljust=l;\n"
         "  node [shape=box, style=rounded, fontname=monospace];\n";
  for (const auto &[number, entry] : llvm::enumerate(report.coroutines)) {
    const std::string prefix = "c" + std::to_string(number) + "_";
    out << "  subgraph cluster_" << number << " {\n    "
        << label({entry.name, entry.file + ":" + std::to_string(entry.line)}) << ";\n";
    for (const auto &[index, state] : llvm::enumerate(entry.states)) {
      std::vector<std::string> lines{
          nameOfState(entry, index) + ", line " + std::to_string(state.line), state.expression};
      if (const std::vector<std::string> alive = aliveAt(entry, index); !alive.empty())
        lines.push_back("alive: " + llvm::join(alive, ", "));
      out << "    " << prefix << index << " [" << label(lines)
          << (state.kind == "final" ? ", peripheries=2" : "") << "];\n";
      for (const unsigned next : state.next)
        out << "    " << prefix << index << " -> " << prefix << next << ";\n";
    }
    out << "  }\n";
  }
  out << "}\n";
  return text;
}

/// The page draws the JSON. With no `<` in it, the user's text cannot end the element that holds
/// it.
std::string asHtml(const Report &report) {
  const auto [before, after] = llvm::StringRef(page).split("{{report}}");
  const std::string json = asJson(report, 0);
  return before.str() + llvm::join(llvm::split(json, '<'), "\\u003c") + after.str();
}

} // namespace

std::string nameOfState(const Entry &entry, std::size_t state) {
  return state == 0 || state + 1 == entry.states.size() ? entry.states[state].kind
                                                        : std::to_string(state);
}

std::vector<std::string> aliveAt(const Entry &entry, std::size_t state) {
  std::vector<std::string> names;
  for (const Member &member : entry.members)
    if (member.role != "runtime" && member.role != "promise" &&
        llvm::binary_search(member.alive, state))
      names.push_back(member.name);
  return names;
}

std::vector<std::string> sharersOf(const Entry &entry, const Instance &instance,
                                   const Field &field) {
  std::vector<std::string> names;
  for (const Field &other : instance.fields)
    if (field.overlaps(other))
      names.push_back(entry.members[other.member].name);
  return names;
}

std::string render(const Report &report, View view) {
  return view == View::Text   ? asText(report)
         : view == View::Json ? asJson(report, 2) + '\n'
         : view == View::Dot  ? asDot(report)
                              : asHtml(report);
}

} // namespace decoro::explain
