//===- Steps.cpp - What a machine does ------------------------------------===//

#include "machine/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace decoro {

StepKind Step::kind() const {
  const auto unless = [](bool isReplayed, StepKind otherwise) {
    return isReplayed ? StepKind::Replayed : otherwise;
  };
  return std::visit(
      llvm::makeVisitor(
          [](const Statement &statement) { return statement.kind; },
          [=](const Declare &step) { return unless(step.isReplayed, StepKind::Inert); },
          [=](const Dismiss &step) { return unless(step.isReplayed, StepKind::Copied); },
          [](const Build &) { return StepKind::Expression; },
          [](const Exit &) { return StepKind::Expression; },
          [](const Scope &) { return StepKind::Control; },
          [](const Suspension &) { return StepKind::Control; },
          [](const Expansion &) { return StepKind::Control; },
          [](const auto &) { return StepKind::Replayed; }),
      what);
}

std::vector<const Code *> Step::codes() const {
  if (const auto *statement = as<Statement>())
    return {&statement->code};
  if (const auto *build = as<Build>())
    return {&build->target, &build->value};
  if (const auto *bind = as<Bind>())
    return {&bind->declared, &bind->object};
  if (const auto *suspension = as<Suspension>())
    return {&suspension->ready, &suspension->awaiter};
  std::vector<const Code *> all;
  if (const auto *scope = as<Scope>()) {
    for (const Scope::Arm &arm : scope->arms)
      all.push_back(&arm.head);
    all.push_back(&scope->tail);
  }
  return all;
}

} // namespace decoro
