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
  unsigned number = 0;
  for (const Entry &entry : report.coroutines) {
    const std::vector<Variant> variants = variantsOf(entry);
    for (const Variant &variant : variants) {
      const std::string prefix = "c" + std::to_string(number) + "_";
      std::vector<std::string> title =
          variants.size() == 1 ? std::vector{entry.name} : variant.instances;
      title.push_back(entry.file + ":" + std::to_string(entry.line));
      out << "  subgraph cluster_" << number++ << " {\n    " << label(title) << ";\n";
      for (const Snapshot &snapshot : variant.states) {
        const State &state = entry.states[snapshot.state];
        std::vector<std::string> lines{nameOfState(entry, snapshot.state) + ", line " +
                                           std::to_string(state.line),
                                       state.expression};
        if (!snapshot.alive.empty())
          lines.push_back("alive: " + llvm::join(qualified(snapshot.alive, snapshot), ", "));
        out << "    " << prefix << snapshot.state << " [" << label(lines)
            << (state.kind == "final" ? ", peripheries=2" : "") << "];\n";
        for (const unsigned next : snapshot.next)
          out << "    " << prefix << snapshot.state << " -> " << prefix << next << ";\n";
      }
      out << "  }\n";
    }
  }
  out << "}\n";
  return text;
}

/// The page draws the JSON. With no `<` in it, the user's text cannot end the element that holds
/// it.
std::string asHtml(const Report &report) {
  const auto [before, after] = llvm::StringRef(page).split("{{report}}");
  const auto [between, end] = after.split("{{trace}}");
  std::string trace;
  llvm::raw_string_ostream(trace) << (!report.trace ? llvm::json::Value(nullptr)
                                      : llvm::json::isUTF8(*report.trace)
                                          ? llvm::json::Value(*report.trace)
                                          : llvm::json::Value(llvm::json::fixUTF8(*report.trace)));
  const auto inert = [](const std::string &json) {
    return llvm::join(llvm::split(json, '<'), "\\u003c");
  };
  return before.str() + inert(asJson(report, 0)) + between.str() + inert(trace) + end.str();
}

} // namespace

std::string nameOfState(const Entry &entry, std::size_t state) {
  return state == 0 || state + 1 == entry.states.size() ? entry.states[state].kind
                                                        : std::to_string(state);
}

std::vector<Variant> variantsOf(const Entry &entry) {
  std::vector<Variant> variants;
  for (const Instance &instance : entry.instances) {
    auto alike = llvm::find_if(variants,
                               [&](const Variant &each) { return each.states == instance.states; });
    if (alike == variants.end())
      alike = variants.insert(alike, {{}, instance.states});
    alike->instances.push_back(instance.name);
  }
  if (variants.empty())
    llvm::append_range(variants.emplace_back().states,
                       llvm::map_range(entry.states, std::mem_fn(&State::any)));
  return variants;
}

std::vector<std::string> qualified(std::vector<std::string> names, const Snapshot &state) {
  for (std::string &name : names)
    if (llvm::is_contained(state.incomplete, name))
      name += " (being built)";
    else if (llvm::is_contained(state.conditional, name))
      name += " (if its operand ran)";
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
