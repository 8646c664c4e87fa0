//===- Machine.cpp - A lowered coroutine, as plain data -------------------===//

#include "machine/Machine.h"

#include "machine/Cleanups.h"
#include "machine/Layout.h"
#include "machine/Names.h"
#include "machine/Verify.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <set>

namespace decoro {
namespace {

std::set<std::size_t> packsIn(const Machine &machine, const Code &code) {
  std::set<std::size_t> packs;
  for (const Code::Piece &piece : code.pieces())
    if (termIn(piece) == TermKind::Pack && piece.term.owner == machine.number)
      packs.insert(piece.term.index);
  return packs;
}

} // namespace

void complete(Machine &machine, bool fieldsShare) {
  const auto forEach = [&machine](auto pass) {
    llvm::for_each(llvm::make_pointee_range(machine.elements), pass);
    pass(machine);
  };
  forEach([&](Machine &each) { placeCleanups(each, machine.jumps); });
  Edits standIns;
  forEach([&](Machine &each) { placeNames(each, machine, standIns); });
  // Of two edits of the same tokens, the earlier is the inner.
  machine.edits.insert(machine.edits.begin(), standIns.begin(), standIns.end());
  forEach([&](Machine &each) {
    layOut(each, fieldsShare);
    each.routes = route(each.steps);
  });
  if (const std::vector<std::string> faults = verify(machine); !faults.empty())
    llvm::report_fatal_error("the machine is unsound: " + llvm::Twine(llvm::join(faults, "; ")));
}

std::vector<SlotId> aliveAt(const Machine &machine, const State &state, std::size_t most) {
  std::vector<SlotId> slots;
  for (std::size_t each = state.newest; each != 0 && slots.size() != most;
       each = machine.living[each].older)
    if (const SlotId id = machine.living[each].slot;
        !machine.slots[id].isRuledOutAt(state.expression.begin))
      slots.push_back(id);
  return slots;
}

std::vector<Jump> jumpsOutOf(const Step &step, llvm::ArrayRef<Jump> jumps) {
  std::vector<Jump> found;
  for (const Code *code : step.codes())
    for (const Code::Piece &piece : code->pieces())
      for (const Jump *jump = llvm::partition_point(
               jumps, [&](const Jump &each) { return each.at < piece.range.begin; });
           jump != jumps.end() && piece.range.contains(jump->at); ++jump)
        if (!piece.range.contains(jump->target))
          found.push_back(*jump);
  return found;
}

bool hasPack(const Machine &machine, const Code &code) { return !packsIn(machine, code).empty(); }

Code withPacks(const Machine &machine, const Code &code, const Code &result) {
  Code wrapped = code;
  for (const std::size_t index : packsIn(machine, code)) {
    const KeptPack &pack = machine.packs[index];
    const Code call =
        pack.kind == KeptPack::Kind::UnlessVoid
            ? Helper::ApplyUnlessVoid + "(" + named(pack.holder) + ", "
            : membersOf(pack.holder) +
                  (pack.kind == KeptPack::Kind::Elements ? Helper::Apply : Helper::ApplyLast) + "(";
    wrapped = call + lambdaHead("auto &..." + pack.name) + " -> " + result + " { return " +
              wrapped + "; })";
  }
  return wrapped;
}

} // namespace decoro
