//===- Body.cpp - One coroutine, and what is known of it ------------------===//

#include "analysis/Body.h"

using namespace clang;

namespace decoro {

Body::Body(Sema &sema, const Source &source, const Options &options, const Coroutine &coroutine)
    : sema(sema), ast(sema.getASTContext()), source(source), options(options), coroutine(coroutine),
      judge(source, options, *coroutine.pattern), syntax(source), facts(coroutine, source),
      variables(coroutine, source, facts, options) {}

std::string Body::describeSuspension(TokenRange range) const {
  const TokenIndex keyword = facts.firstSuspensionIn(range);
  const PresumedLoc place = source.place(keyword);
  const StringRef name =
      source.kind(keyword) == tok::r_paren ? "for co_await" : source.name(keyword);
  return ("the `" + name + "` at " + Twine(place.getLine()) + ":" + Twine(place.getColumn())).str();
}

void Body::report(DiagnosticIDs::Level level, TokenRange where, const std::string &text) const {
  DiagnosticsEngine &diagnostics = ast.getDiagnostics();
  const SourceRange range(source.location(where.begin),
                          source.location(std::max(where.end, where.begin + 1) - 1));
  diagnostics.Report(range.getBegin(), diagnostics.getDiagnosticIDs()->getCustomDiagID(level, "%0"))
      << text << range;
}

void Body::refuse(TokenRange where, const std::string &cause, const std::string &rewrite,
                  const FunctionDecl *instance) const {
  report(DiagnosticIDs::Error, where, cause);
  if (instance && instance != coroutine.pattern) {
    std::string name;
    llvm::raw_string_ostream out(name);
    instance->getNameForDiagnostic(out, ast.getPrintingPolicy(), true);
    note(where, "in the instantiation '" + name + "'");
  }
  note(where, "to fix this, " + rewrite);
}

void Body::warn(TokenRange where, const std::string &message) const {
  report(DiagnosticIDs::Warning, where, message);
}

void Body::note(TokenRange where, const std::string &message) const {
  report(DiagnosticIDs::Note, where, message);
}

} // namespace decoro
