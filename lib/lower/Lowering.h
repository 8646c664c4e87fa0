//===- Lowering.h - The walk that turns a body into steps -----------------===//
//
// Statements that neither suspend nor return are copied whole. For the others, each of these calls
// only those after it:
//
//   statements/    control flow and declarations
//   expressions/   splits an expression at its suspensions
//   keep/          puts values into slots
//   Builder        adds steps and slots to the machine
//
// There are two ways back. A statement expression goes through a callback, and the pattern of a
// pack gets a Lowering of its own.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_LOWERING_H
#define DECORO_LOWER_LOWERING_H

#include "lower/expressions/Expressions.h"
#include "lower/keep/Keeper.h"
#include "lower/statements/Statements.h"
#include "spell/Lists.h"

namespace decoro {

/// All that builds one machine: a coroutine's own, or that of a pack's element.
struct Lowering {
  Lowering(Context &context, Machine &machine)
      : builder(context, machine),
        needs(context,
              [&context](const Use &list) {
                return context.speller.spell(list.core->getType()) && membersOf(list, {}, context);
              }),
        walk(context, builder, needs, keeper, expressions), keeper(walk),
        expressions(walk, [this](const clang::Stmt *written,
                                 TokenIndex begin) { statements.statement(written, begin); }),
        statements(walk) {}
  Lowering(const Lowering &) = delete;
  Lowering &operator=(const Lowering &) = delete;

  Builder builder;
  Needs needs;
  Walk walk;
  Keeper keeper;
  Expressions expressions;
  Statements statements;
};

} // namespace decoro

#endif
