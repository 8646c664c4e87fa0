//===- Views.h - A report, for people and for programs ----------------------------------------===//
#ifndef DECORO_EXPLAIN_VIEWS_H
#define DECORO_EXPLAIN_VIEWS_H

#include "explain/Report.h"

#include <cstdint>
#include <string>
#include <vector>

namespace decoro::explain {

enum class View : std::uint8_t { Text, Json, Dot, Html };

std::string render(const Report &report, View view);

std::string asText(const Report &report);
std::string asJson(const Report &report, unsigned indent);

/// "1" for a label, and else "initial" or "final".
std::string nameOfState(const Entry &entry, std::size_t state);
/// The states of those instantiations that have them alike.
struct Variant {
  std::vector<std::string> instances;
  std::vector<Snapshot> states;
};
/// A template that is never instantiated has one, with no instances.
std::vector<Variant> variantsOf(const Entry &entry);
/// `names`, each with a remark if it may not be there in that state, or not whole.
std::vector<std::string> qualified(std::vector<std::string> names, const Snapshot &state);
/// The other fields that lie in the same bytes.
std::vector<std::string> sharersOf(const Entry &entry, const Instance &instance,
                                   const Field &field);

} // namespace decoro::explain

#endif
