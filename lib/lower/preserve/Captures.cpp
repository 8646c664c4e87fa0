//===- Captures.cpp - Structured bindings in generated lambdas ------------===//

#include "lower/preserve/Captures.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace decoro {
namespace {

/// No reference can be bound to one.
bool isBitField(const BindingDecl &binding, const Facts &facts) {
  return llvm::any_of(
      facts.versionsOf(*cast<VarDecl>(binding.getDecomposedDecl())), [&](const VarDecl *version) {
        return llvm::any_of(cast<DecompositionDecl>(version)->bindings(),
                            [&](const BindingDecl *each) {
                              return each->getLocation() == binding.getLocation() &&
                                     each->getBinding() && each->getBinding()->refersToBitField();
                            });
      });
}

} // namespace

std::vector<std::string> bindingsToCapture(const Step &step, const Machine &machine,
                                           const Context &context) {
  if (!context.variables.hasBindings())
    return {};
  const Source &source = context.source;
  llvm::SmallSetVector<const BindingDecl *, 2> named;
  // A reference would change what `decltype` says of the name.
  llvm::StringSet<> inDecltype;
  bool inLambda = step.as<Build>() && hasPack(machine, step.as<Build>()->value);
  for (const Code *code : step.codes())
    for (const Code::Piece &piece : code->pieces()) {
      inLambda |= termIn(piece) == TermKind::Captures;
      for (const TokenIndex token : llvm::seq(piece.range.begin, piece.range.end)) {
        if (source.kind(token) == tok::kw_decltype && source.kind(token + 3) == tok::r_paren)
          inDecltype.insert(source.name(token + 2));
        if (const BindingDecl *binding = context.variables.bindingAt(token);
            inLambda && binding && !binding->isParameterPack() &&
            !piece.range.contains(context.indexOf(binding->getLocation())) &&
            !context.declaredTypes.contains(binding) && !isBitField(*binding, context.facts))
          named.insert(binding);
      }
    }
  std::vector<std::string> names;
  for (const BindingDecl *binding : named)
    if (!inDecltype.contains(binding->getName()))
      names.push_back(binding->getName().str());
  return names;
}

} // namespace decoro
