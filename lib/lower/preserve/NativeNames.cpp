//===- NativeNames.cpp - What native compilers call a coroutine's static --===//

#include "lower/preserve/NativeNames.h"

#include "compat/Ast.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace decoro {
namespace {

std::string symbolOf(GlobalDecl decl, MangleContext &mangler) {
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler.mangleName(decl, out);
  return symbol;
}

/// GCC's function has the coroutine's name, and takes a pointer to a struct in `scope`. Neither is
/// added to the AST.
std::string actorOf(FunctionDecl &coroutine, DeclContext &scope, MangleContext &mangler) {
  ASTContext &ast = coroutine.getASTContext();
  const SourceLocation at = coroutine.getLocation();
  auto *frame = CXXRecordDecl::Create(ast, TagTypeKind::Struct, &scope, at, at,
                                      &ast.Idents.get(symbolOf(&coroutine, mangler) + ".Frame"));
  frame->setAccess(scope.isRecord() ? AS_public : AS_none);
  const QualType pointer = ast.getPointerType(typeOfTag(*frame));
  auto *actor =
      FunctionDecl::Create(ast, coroutine.getDeclContext(), at, at, coroutine.getDeclName(),
                           ast.getFunctionType(ast.VoidTy, pointer, {}), nullptr, SC_None);
  actor->setParams(
      ParmVarDecl::Create(ast, actor, at, at, nullptr, pointer, nullptr, SC_None, nullptr));
  return symbolOf(actor, mangler).substr(2);
}

} // namespace

std::optional<NativeNames> nativeNamesOf(const VarDecl &variable) {
  auto *coroutine = dyn_cast<FunctionDecl>(const_cast<DeclContext *>(variable.getDeclContext()));
  const std::unique_ptr<MangleContext> mangler(variable.getASTContext().createMangleContext());
  if (!coroutine || coroutine->isTemplated() || variable.getTLSKind() != VarDecl::TLS_None ||
      mangler->getKind() != MangleContext::MK_Itanium || !mangler->shouldMangleCXXName(coroutine))
    return std::nullopt;
  const std::string symbol = symbolOf(&variable, *mangler);
  StringRef own = symbol;
  if (!own.starts_with("_ZZ") || !isValidAsciiIdentifier(own))
    return std::nullopt;
  NativeNames names{symbol.substr(2), "", ""};
  if (!own.consume_front("_ZZ" + symbolOf(coroutine, *mangler).substr(2)))
    own = own.substr(own.rfind("E" + std::to_string(variable.getName().size())));
  names.olderGcc = ("_ZZ" + actorOf(*coroutine, *coroutine, *mangler) + ".actor" + own).str();
  names.newerGcc =
      ("_ZZ" + actorOf(*coroutine, *coroutine->getDeclContext(), *mangler) + own).str();
  return names;
}

} // namespace decoro
