//===- Locations.cpp - Defaults that ask where their call is --------------===//

#include "spell/Locations.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace decoro {

void refuseLocation(TokenRange where, const FunctionDecl *instance, const Site &site) {
  site.refuse(where, "a default here asks for the caller's name or line, and cannot be written out",
              "pass that value explicitly", instance);
}

Code writeAlike(ArrayRef<Use> uses, TokenRange where, Site &site,
                llvm::function_ref<Code(const Use &, ExpressionSpeller &)> write) {
  const Use *failed = uses.begin();
  for (const bool useParameters : {false, true}) {
    std::optional<Code> common;
    failed = llvm::find_if_not(uses, [&](const Use &use) {
      ExpressionSpeller printer(site, site.speller.inside(site.sema, *use.instance, useParameters),
                                placeOfDefaults(use.core));
      const Code text = write(use, printer);
      site.writtenDefaults.insert(callIn(use.core));
      return printer.isComplete() && (common ? common == text : (common = text, true));
    });
    if (failed == uses.end())
      return common.value_or("");
  }
  refuseLocation(where, failed->instance, site);
  return {};
}

SmallVector<Use, 1> initializersOf(const VarDecl &variable, const Site &site) {
  SmallVector<Use, 1> uses;
  for (const VarDecl *version : site.facts.versionsOf(variable))
    if (version->getInit())
      uses.push_back({{version->getInit()->IgnoreImplicit(), {}},
                      cast<FunctionDecl>(version->getDeclContext())});
  return uses;
}

Code spellLocation(const SourceLocExpr &asking, SourceLocation at, Site &site) {
  const SourceManager &sources = site.ast.getSourceManager();
  const PresumedLoc place = sources.getPresumedLoc(sources.getExpansionRange(at).getEnd());
  const std::string line = std::to_string(place.getLine());
  std::string call = asking.getBuiltinStr().str() + "()";
  if (asking.isIntType())
    return (asking.getIdentKind() == SourceLocIdentKind::Line ? line
                                                              : std::to_string(place.getColumn())) +
           "U";
  if (askedBy(&asking) != Asked::Function)
    return call;
  // The name tells the value, since the linker may take the constant from another unit's lowering.
  const bool hasLine = asking.getIdentKind() == SourceLocIdentKind::SourceLocStruct;
  std::string &name = site.locationNames[hasLine ? line : call];
  if (name.empty()) {
    name = site.freshName(hasLine ? "location_" + line : "caller");
    // GCC would answer for the template, and not for each instantiation.
    if (site.coroutine.pattern->isDependentContext())
      call = "*__func__ ? " + call + " : nullptr";
    site.locations.push_back(Code::origin(site.indexOf(at)) +
                             Code::note("Inside the lambda, this would name the lambda.") +
                             "static constexpr auto " + name + " = " + call + ";");
  }
  return name;
}

Code writeLocations(ArrayRef<Use> calls, TokenRange where, StringRef before, Site &site) {
  const Code text = writeAlike(calls, where, site, [&](const Use &use, ExpressionSpeller &printer) {
    return printer.arguments(defaultsToWrite(use.core, Defaults::Locations, site));
  });
  return text.empty() ? text : before.str() + text;
}

Code defaultsOfConstructor(const VarDecl &variable, Site &site) {
  const SmallVector<Use, 1> uses = initializersOf(variable, site);
  const Code text = writeLocations(uses, site.source.rangeOf(variable.getLocation()), "(", site);
  return text.empty() ? text : text + ")";
}

} // namespace decoro
