//===- Narrow.cpp - From what a template may do to what each instance does --------------------===//
#include "explain/Narrow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace decoro::explain {
namespace {

/// For the name of each field, whether it has a destructor.
using Fields = llvm::StringMap<bool>;

void addFields(Fields &fields, const Entry &entry, const Instance &instance) {
  for (const Field &field : instance.fields)
    fields[entry.members[field.member].name] |= field.hasDestructor;
}

Snapshot restricted(Snapshot snapshot, const Fields &fields) {
  for (auto *names : {&snapshot.alive, &snapshot.conditional, &snapshot.incomplete})
    std::erase_if(*names, [&](const std::string &name) { return !fields.contains(name); });
  std::erase_if(snapshot.destroys, [&](const std::string &name) { return !fields.lookup(name); });
  return snapshot;
}

/// The instance is one of the output's, and is found in the source by its name. Closure types have
/// none, and the answer is then what any of the namesakes may do.
std::map<unsigned, std::set<unsigned>> flowOf(const Entry &entry, const Instance &instance) {
  const auto isNamesake = [&](const Course &course) { return course.name == instance.name; };
  const bool isFound = llvm::any_of(entry.courses, isNamesake);
  std::map<unsigned, std::set<unsigned>> flow;
  for (const Course &course : entry.courses)
    if (!isFound || isNamesake(course))
      for (const auto &[state, next] : course.next)
        flow[state].insert(next.begin(), next.end());
  if (entry.courses.empty())
    for (const State &state : entry.states)
      flow[state.any.state].insert(state.any.next.begin(), state.any.next.end());
  return flow;
}

void dropUnusedMembers(Entry &entry, const Fields &used) {
  std::vector<Member> kept;
  std::vector<std::size_t> newIndex;
  for (Member &member : entry.members) {
    newIndex.push_back(kept.size());
    if (used.contains(member.name))
      kept.push_back(std::move(member));
  }
  entry.members = std::move(kept);
  for (Instance &instance : entry.instances)
    for (Field &field : instance.fields)
      field.member = newIndex[field.member];
}

} // namespace

void narrow(Entry &entry) {
  Fields all;
  for (Instance &instance : entry.instances) {
    Fields own;
    addFields(own, entry, instance);
    addFields(all, entry, instance);
    for (const auto &[state, next] : flowOf(entry, instance))
      instance.states.emplace_back(restricted(entry.states[state].any, own))
          .next.assign(next.begin(), next.end());
  }
  for (State &state : entry.states)
    state.any = restricted(std::move(state.any), all);
  dropUnusedMembers(entry, all);
}

} // namespace decoro::explain
