//===- Machine.cpp - A lowered coroutine, as plain data -------------------===//

#include "machine/Machine.h"

#include "machine/Layout.h"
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
  const auto arrange = [fieldsShare](Machine &each) {
    layOut(each, fieldsShare);
    each.routes = route(each.steps);
  };
  arrange(machine);
  llvm::for_each(llvm::make_pointee_range(machine.elements), arrange);
  if (const std::vector<std::string> faults = verify(machine); !faults.empty())
    llvm::reportFatalInternalError("the machine is unsound: " +
                                   llvm::Twine(llvm::join(faults, "; ")));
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
