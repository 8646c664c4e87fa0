//===- Steps.cpp - What a machine does ------------------------------------===//

#include "machine/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace decoro {

StepKind Step::kind() const {
  if (const auto *statement = as<Statement>())
    return statement->kind;
  if (as<Declare>())
    return StepKind::Inert;
  if (as<Bind>() || as<Guard>() || as<TryGuard>() || as<ElementMaker>())
    return StepKind::Replayed;
  return as<Scope>() || label() != 0 ? StepKind::Control : StepKind::Expression;
}

unsigned Step::label() const {
  if (const auto *suspension = as<Suspension>())
    return suspension->label;
  return as<Expansion>() ? as<Expansion>()->label : 0;
}

Scope scopeOf(Scope::Kind kind, Steps steps, Code head) {
  Scope scope;
  scope.kind = kind;
  scope.arms.push_back({std::move(head), std::move(steps)});
  return scope;
}

void enclose(Steps &steps, std::size_t first, std::string note) {
  const auto begin = steps.begin() + static_cast<std::ptrdiff_t>(first);
  Steps inner(std::make_move_iterator(begin), std::make_move_iterator(steps.end()));
  steps.erase(begin, steps.end());
  const TokenIndex origin = inner.front().origin;
  steps.push_back({scopeOf(Scope::Kind::Enclosure, std::move(inner)), origin, std::move(note)});
}

std::vector<const Code *> Step::codes() const {
  if (const auto *statement = as<Statement>())
    return {&statement->code};
  if (const auto *build = as<Build>())
    return {&build->target, &build->value};
  if (const auto *bind = as<Bind>())
    return {&bind->declared, &bind->object};
  if (const auto *suspension = as<Suspension>())
    return {&suspension->ready, &suspension->suspend};
  std::vector<const Code *> all;
  if (const auto *scope = as<Scope>()) {
    for (const Scope::Arm &arm : scope->arms)
      all.push_back(&arm.head);
    for (const Step &first : scope->init)
      llvm::append_range(all, first.codes());
    all.insert(all.end(), {&scope->test, &scope->next});
  }
  return all;
}

} // namespace decoro
