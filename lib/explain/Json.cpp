//===- Json.cpp - A report for programs -------------------------------------------------------===//
#include "explain/Views.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace decoro::explain {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// Rises when a key goes or changes its meaning. docs/explain.schema.json describes this version.
constexpr int schemaVersion = 1;

/// Source text may be in any encoding.
Value text(const std::string &bytes) {
  return llvm::json::isUTF8(bytes) ? bytes : llvm::json::fixUTF8(bytes);
}

Value textOrNull(const std::string &bytes) { return bytes.empty() ? nullptr : text(bytes); }
Value lineOrNull(unsigned line) { return line == 0 ? Value(nullptr) : line; }

template <class Range, class Convert> Array each(const Range &range, Convert convert) {
  return Array(llvm::map_range(range, convert));
}

Value memberOf(const Member &member) {
  return Object{{"name", text(member.name)},
                {"variable", textOrNull(member.variable)},
                {"role", member.role},
                {"writtenType", textOrNull(member.type)},
                {"late", member.lateNumber.has_value()},
                {"line", lineOrNull(member.line)},
                {"reason", text(member.reason)},
                {"aliveIn", Array(member.alive)}};
}

Object snapshotOf(const Snapshot &snapshot) {
  return Object{{"alive", each(snapshot.alive, text)},
                {"conditional", each(snapshot.conditional, text)},
                {"incomplete", each(snapshot.incomplete, text)},
                {"destroys", each(snapshot.destroys, text)},
                {"next", Array(snapshot.next)}};
}

Value instanceOf(const Entry &entry, const Instance &instance) {
  const auto fieldOf = [&](const Field &field) -> Value {
    return Object{{"name", text(entry.members[field.member].name)},
                  {"member", field.member},
                  {"type", text(field.type)},
                  {"offset", field.offset},
                  {"size", field.size},
                  {"hasDestructor", field.hasDestructor},
                  {"sharesWith", each(sharersOf(entry, instance, field), text)}};
  };
  const auto stateOf = [](const Snapshot &snapshot) -> Value {
    Object object = snapshotOf(snapshot);
    object["state"] = snapshot.state;
    return object;
  };
  return Object{{"name", text(instance.name)},
                {"promise", text(instance.promise)},
                {"size", instance.size},
                {"alignment", instance.alignment},
                {"fields", each(instance.fields, fieldOf)},
                {"states", each(instance.states, stateOf)}};
}

Value stateOf(const Entry &entry, const State &state) {
  Object object = snapshotOf(state.any);
  object["name"] = nameOfState(entry, state.any.state);
  object["kind"] = state.kind;
  object["nesting"] = each(state.nesting, text);
  object["expression"] = text(state.expression);
  object["line"] = state.line;
  object["column"] = state.column;
  object["suspendsAt"] = state.suspendsAt;
  object["resumesAt"] = state.resumesAt;
  return object;
}

Value macroOf(const Macro &macro) {
  return Object{{"name", text(macro.name)},
                {"file", text(macro.file)},
                {"line", macro.line},
                {"definition", each(macro.definition, text)}};
}

Value loweredLineOf(const LoweredLine &line) {
  return Object{
      {"text", text(line.text)}, {"line", lineOrNull(line.line)}, {"note", textOrNull(line.note)}};
}

Value entryOf(const Entry &entry) {
  return Object{
      {"name", text(entry.name)},
      {"signature", text(entry.signature)},
      {"file", text(entry.file)},
      {"line", entry.line},
      {"column", entry.column},
      {"members", each(entry.members, memberOf)},
      {"instances", each(entry.instances, [&](const Instance &i) { return instanceOf(entry, i); })},
      {"states", each(entry.states, [&](const State &state) { return stateOf(entry, state); })},
      {"firstLine", entry.firstLine},
      {"source", each(entry.source, text)},
      {"macros", each(entry.macros, macroOf)},
      {"lowered", each(entry.lowered, loweredLineOf)}};
}

} // namespace

std::string asJson(const Report &report, unsigned indent) {
  std::string json;
  llvm::raw_string_ostream out(json);
  llvm::json::OStream(out, indent)
      .value(Object{{"version", schemaVersion},
                    {"input", text(report.input)},
                    {"coroutines", each(report.coroutines, entryOf)}});
  return json;
}

} // namespace decoro::explain
