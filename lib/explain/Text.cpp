//===- Text.cpp - A report for a terminal -----------------------------------------------------===//
#include "explain/Views.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace decoro::explain {
namespace {

using llvm::formatv;

/// A wider type gets a line of its own.
constexpr std::size_t widestType = 28;

class Printer {
public:
  Printer(const Entry &entry, llvm::raw_ostream &out) : entry_(entry), out_(out) {
    for (const Member &member : entry.members)
      nameWidth_ = std::max(nameWidth_, member.name.size());
  }

  void print() {
    out_ << formatv("{0}  ({1}:{2}:{3})\n", entry_.name, entry_.file, entry_.line, entry_.column);
    for (const Instance &instance : entry_.instances)
      frame(instance);
    if (entry_.instances.empty())
      pattern();
    const std::vector<Variant> variants = variantsOf(entry_);
    for (const Variant &variant : variants) {
      out_ << "\n  states"
           << (variants.size() == 1 ? "" : " of " + llvm::join(variant.instances, ", ")) << '\n';
      for (const Snapshot &snapshot : variant.states)
        state(snapshot);
    }
  }

private:
  void row(const std::string &place, llvm::StringRef name, llvm::StringRef type,
           llvm::StringRef why) {
    out_ << place << llvm::left_justify(name, nameWidth_ + 2);
    if (type.size() > typeWidth_)
      (out_ << type << '\n').indent(place.size() + nameWidth_ + typeWidth_ + 4);
    else
      out_ << llvm::left_justify(type, typeWidth_ + 2);
    out_ << why << '\n';
  }

  template <class Range> void fitTypes(const Range &rows) {
    typeWidth_ = 4;
    for (const auto &each : rows)
      if (each.type.size() <= widestType)
        typeWidth_ = std::max(typeWidth_, each.type.size());
  }

  void frame(const Instance &instance) {
    out_ << formatv("\n  frame of {0}: {1} bytes, aligned to {2}\n  promise type: {3}\n",
                    instance.name, instance.size, instance.alignment, instance.promise);
    fitTypes(instance.fields);
    const auto place = [](auto offset, auto size) {
      return formatv("    {0,6}  {1,4}  ", offset, size).str();
    };
    row(place("offset", "size"), "field", "type", "why");
    for (const Field &field : instance.fields) {
      const Member &member = entry_.members[field.member];
      const std::vector<std::string> sharers = sharersOf(entry_, instance, field);
      row(place(field.offset, field.size), member.name, field.type, member.reason);
      if (!sharers.empty())
        row(place("", ""), "", "", "shares storage with " + llvm::join(sharers, ", "));
    }
  }

  void pattern() {
    out_ << "\n  never instantiated, so its frame has no sizes\n";
    fitTypes(entry_.members);
    for (const Member &member : entry_.members)
      if (!member.type.empty())
        row("    ", member.name, member.type, member.reason);
  }

  void state(const Snapshot &snapshot) {
    const State &state = entry_.states[snapshot.state];
    out_ << formatv("    {0,-7}  {1}:{2}  {3}\n", nameOfState(entry_, snapshot.state), state.line,
                    state.column, state.expression);
    const auto list = [this](const char *title, const std::vector<std::string> &names) {
      if (!names.empty())
        out_.indent(13) << title << ": " << llvm::join(names, ", ") << '\n';
    };
    std::vector<std::string> next;
    next.reserve(snapshot.next.size());
    for (const unsigned each : snapshot.next)
      next.push_back(nameOfState(entry_, each));
    list("alive", qualified(snapshot.alive, snapshot));
    list(entry_.instances.empty() ? "destroy() runs any destructors of"
                                  : "destroy() runs the destructors of",
         qualified(snapshot.destroys, snapshot));
    list("next", next);
    for (const std::string &sentence : state.nesting)
      out_.indent(13) << sentence << '\n';
  }

  const Entry &entry_;
  llvm::raw_ostream &out_;
  std::size_t nameWidth_ = 0, typeWidth_ = 0;
};

} // namespace

std::string asText(const Report &report) {
  if (report.coroutines.empty())
    return "No coroutines in " + report.input + ".\n";
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::ListSeparator gap("\n");
  for (const Entry &entry : report.coroutines)
    Printer(entry, out << gap).print();
  return text;
}

} // namespace decoro::explain
