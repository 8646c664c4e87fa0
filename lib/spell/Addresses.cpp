//===- Addresses.cpp - Writing the address of the function that a call chose ===//

#include "spell/Addresses.h"

#include "analysis/ByValue.h"
#include "analysis/Plan.h"
#include "analysis/Sinks.h"
#include "compat/Ast.h"
#include "spell/CommonType.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Template.h"
#include "clang/Sema/TemplateDeduction.h"

using namespace clang;

namespace decoro {
namespace {

using Form = Address::Form;

/// The function's name in the call, as a DeclRefExpr or a MemberExpr.
const Expr *nameIn(const Invocation &invocation) {
  return cast<CallExpr>(invocation.call)->getCallee()->IgnoreParenImpCasts();
}

std::optional<Form> formOf(const Invocation &invocation, const Body &body) {
  if (!isa<CallExpr>(invocation.call) || isa<UserDefinedLiteral>(invocation.call) ||
      !canPassInPlace(invocation, body))
    return std::nullopt;
  const Expr *callee = cast<CallExpr>(invocation.call)->getCallee();
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
  if (invocation.object)
    return !method                                    ? Form::MemberPointer
           : method->isImplicitObjectMemberFunction() ? std::optional(Form::Member)
                                                      : std::nullopt;
  const Operand written = operandAt(callee);
  if (isa<DeclRefExpr>(written.core->IgnoreParens()) && invocation.callee &&
      !isa<SubstNonTypeTemplateParmExpr>(written.core))
    return !method || method->isStatic() ? std::optional(Form::Function) : std::nullopt;
  return method || llvm::any_of(written.wrappers, llvm::IsaPred<CallExpr>)
             ? std::nullopt
             : std::optional(Form::Pointer);
}

/// The class of the object as it is written, or the one that qualifies the member's name.
const CXXRecordDecl *ownerIn(const Invocation &invocation) {
  if (const auto *member = dyn_cast<MemberExpr>(nameIn(invocation));
      member && member->hasQualifier())
    return qualifyingClass(*member);
  const Expr *object = invocation.object;
  while (isa<ImplicitCastExpr>(object) && !isa<CXXMemberCallExpr>(object))
    object = cast<ImplicitCastExpr>(object)->getSubExpr();
  return object->getType()->isPointerType() ? object->getType()->getPointeeCXXRecordDecl()
                                            : object->getType()->getAsCXXRecordDecl();
}

/// The type that an argument has once it is in its slot.
QualType keptTypeOf(const Expr *argument, const ASTContext &ast) {
  const Operand operand = operandAt(argument);
  const Plan plan = planFor(operand, ast, Wanted::Value);
  const QualType type = plan.later.empty() ? plan.core->type : plan.later.back().type;
  return type->isReferenceType() ? type : ast.getRValueReferenceType(type);
}

} // namespace

class AddressFinder {
public:
  AddressFinder(ArrayRef<Use> uses, const Site &site) : uses_(uses), site_(site) {}

  std::optional<Address> find(ArrayRef<bool> isPack) {
    for (const Use &use : uses_) {
      const auto invocation = invocationOf(use.core);
      const auto form = invocation ? formOf(*invocation, site_) : std::nullopt;
      if (!form || (!calls_.empty() && *form != address_.form))
        return std::nullopt;
      address_.form = *form;
      calls_.push_back(*invocation);
    }
    if (address_.form == Form::Pointer || address_.form == Form::MemberPointer)
      return address_;
    if (!(address_.form == Form::Member ? nameMember() : nameFunction()))
      return std::nullopt;
    if (address_.isOverloaded_ && !writeSignature(isPack))
      return std::nullopt;
    return address_;
  }

private:
  std::optional<Code> spell(llvm::function_ref<QualType(const Invocation &)> typeOf,
                            bool atAnyCost = false) const {
    SmallVector<TypeIn> types;
    for (const auto &[call, use] : llvm::zip(calls_, uses_))
      types.push_back({typeOf(call), use.instance});
    return atAnyCost ? spellAtAnyCost(types, site_) : spellForAll(types, site_);
  }

  /// The unqualified name, with the template arguments that the call gives it.
  std::optional<Code> commonName(bool isMember) const {
    const DeclarationName name = calls_.front().callee->getDeclName();
    if (llvm::any_of(calls_,
                     [&](const Invocation &each) { return each.callee->getDeclName() != name; }))
      return std::nullopt;
    const Code text =
        name.getCXXOverloadedOperator() == OO_Coawait ? named(Helper::CoAwait) : name.getAsString();
    TemplateArgumentListInfo arguments;
    if (!explicitArguments(calls_.front(), arguments))
      return Code(text);
    return (isMember ? "template " : "") + text +
           site_.source.rangeOf({arguments.getLAngleLoc(), arguments.getRAngleLoc()});
  }

  static bool explicitArguments(const Invocation &call, TemplateArgumentListInfo &arguments) {
    if (const auto *member = dyn_cast<MemberExpr>(nameIn(call)))
      member->copyTemplateArgumentsInto(arguments);
    else
      cast<DeclRefExpr>(nameIn(call))->copyTemplateArgumentsInto(arguments);
    return arguments.getLAngleLoc().isValid();
  }

  bool nameMember() {
    bool isQualified = false;
    for (const Invocation &call : calls_) {
      const auto &method = *cast<CXXMethodDecl>(call.callee);
      const auto *member = dyn_cast<MemberExpr>(nameIn(call));
      const CXXRecordDecl *owner = ownerIn(call);
      isQualified = member && member->hasQualifier();
      // A pointer to a member cannot skip the virtual call, nor reach a base's protected member.
      if (!owner || !isChosenIn(*owner, call) ||
          (isQualified && (method.isVirtual() || method.getAccess() == AS_protected)) ||
          (address_.isOverloaded_ && owner->isVirtuallyDerivedFrom(method.getParent())))
        return false;
      address_.isInherited_ |= !declaresSameEntity(owner, method.getParent());
    }
    address_.owner_ = spell([](const Invocation &call) { return typeOfTag(*ownerIn(call)); });
    const std::optional<Code> name = commonName(true);
    address_.name_ = name.value_or(Code());
    return name && (address_.owner_ || !isQualified);
  }

  bool nameFunction() {
    const std::optional<Code> name = commonName(false);
    const NestedNameSpecifierLoc written =
        cast<DeclRefExpr>(nameIn(calls_.front()))->getQualifierLoc();
    std::optional<Code> scope;
    bool isFoundHere = true;
    for (const auto &[call, use] : llvm::zip(calls_, uses_)) {
      const auto &reference = *cast<DeclRefExpr>(nameIn(call));
      const DeclContext *home = reference.getFoundDecl()->getDeclContext()->getRedeclContext();
      if (home->isFunctionOrMethod())
        home = call.callee->getDeclContext()->getRedeclContext();
      while (home->isInlineNamespace())
        home = home->getParent()->getRedeclContext();
      // A template's call may find a function that is declared after it.
      if (!isChosenIn(*home, call) ||
          (home->isFileContext() &&
           site_.ast.getSourceManager().isBeforeInTranslationUnit(
               reference.getLocation(), call.callee->getCanonicalDecl()->getLocation())))
        return false;
      const auto own =
          site_.speller.inside(site_.sema, *use.instance, false).spellScope(*call.callee);
      scope = &call == calls_.begin() || own == scope ? own : std::nullopt;
      isFoundHere &= !cast<CallExpr>(call.call)->usesADL() && !isa<CXXOperatorCallExpr>(call.call);
    }
    if (!name || (!written && !scope && !isFoundHere))
      return false;
    // A using-directive may add others of that name.
    address_.isOverloaded_ |= !written && !scope;
    address_.name_ = (written ? Code(site_.source.rangeOf(written.getSourceRange()))
                              : Code(scope.value_or(""))) +
                     *name;
    return true;
  }

  /// Whether the name in that scope, converted to the callee's type, is the callee ([over.over]).
  bool isChosenIn(const DeclContext &scope, const Invocation &call) {
    Sema &sema = site_.sema;
    LookupResult found(sema, call.callee->getNameInfo(), Sema::LookupOrdinaryName);
    sema.LookupQualifiedName(found, const_cast<DeclContext *>(&scope));
    found.suppressDiagnostics();
    FunctionTemplateDecl *own = call.callee->getPrimaryTemplate();
    const Decl *wanted =
        own ? own->getCanonicalDecl() : cast<Decl>(call.callee->getCanonicalDecl());
    bool isThere = false;
    for (NamedDecl *each : found) {
      each = each->getUnderlyingDecl();
      address_.isOverloaded_ |= own || each->getCanonicalDecl() != wanted;
      if (each->getCanonicalDecl() == wanted)
        isThere = true;
      else if (isRival(*each, call))
        return false;
    }
    return isThere;
  }

  bool isRival(NamedDecl &other, const Invocation &call) const {
    FunctionTemplateDecl *own = call.callee->getPrimaryTemplate();
    auto *generic = dyn_cast<FunctionTemplateDecl>(&other);
    if (!generic)
      return !isa<FunctionDecl>(other) ||
             site_.ast.hasSameFunctionTypeIgnoringExceptionSpec(cast<FunctionDecl>(other).getType(),
                                                                call.callee->getType());
    // To learn a deduced return type, a compiler instantiates the body, which may be an error.
    DiagnosticsEngine &diagnostics = site_.ast.getDiagnostics();
    const DiagnosticErrorTrap trap(diagnostics);
    const bool wasQuiet = diagnostics.getSuppressAllDiagnostics();
    diagnostics.setSuppressAllDiagnostics(true);
    TemplateArgumentListInfo arguments;
    FunctionDecl *match = nullptr;
    sema::TemplateDeductionInfo info(call.call->getExprLoc());
    const bool matches = site_.sema.DeduceTemplateArguments(
                             generic, explicitArguments(call, arguments) ? &arguments : nullptr,
                             call.callee->getType(), match, info,
                             /*IsAddressOfFunction=*/true) == TemplateDeductionResult::Success;
    const bool wins = matches && own &&
                      site_.sema.getMoreSpecializedTemplate(own, generic, call.call->getExprLoc(),
                                                            TPOC_Other, 0) != own;
    diagnostics.setSuppressAllDiagnostics(wasQuiet);
    return wins || trap.hasErrorOccurred();
  }

  bool writeSignature(ArrayRef<bool> isPack) {
    const auto qualifiersOf = [](const Invocation &call) {
      const RefQualifierKind reference = call.type->getRefQualifier();
      return std::string(call.type->isConst() ? " const" : "") + (reference == RQ_None     ? ""
                                                                  : reference == RQ_LValue ? " &"
                                                                                           : " &&");
    };
    const auto defaultsOf = [](const Invocation &call) {
      return llvm::count_if(call.arguments, llvm::IsaPred<CXXDefaultArgExpr>);
    };
    if (llvm::count(isPack, true) > 1 || !llvm::all_equal(llvm::map_range(calls_, qualifiersOf)) ||
        !llvm::all_equal(llvm::map_range(calls_, defaultsOf)))
      return false;
    address_.qualifiers_ = qualifiersOf(calls_.front());
    address_.result_ = spell([](const Invocation &call) { return call.type->getReturnType(); });

    const std::size_t count = isPack.size() + defaultsOf(calls_.front());
    const std::size_t pack = llvm::find(isPack, true) - isPack.begin();
    const bool hasPack = pack != isPack.size();
    for (std::size_t i = 0; i != count; ++i) {
      // The parameters that this argument initialises, in every instance.
      SmallVector<TypeIn> types;
      SmallVector<QualType> kept;
      for (const auto &[call, use] : llvm::zip(calls_, uses_)) {
        const std::size_t last = hasPack && i >= pack ? i + call.arguments.size() - count : i;
        for (std::size_t at = hasPack && i > pack ? last : i; at != last + 1; ++at) {
          types.push_back({call.type->getParamType(at), use.instance});
          if (i < isPack.size())
            kept.push_back(keptTypeOf(call.arguments[at], site_.ast));
        }
      }
      const bool expands = hasPack && i == pack;
      std::optional<Address::Parameter> parameter;
      if (const auto spelled = expands ? std::nullopt : spellForAll(types, site_))
        parameter = {*spelled, {}};
      else if (i < isPack.size())
        parameter = deriveFromArgument(types, kept);
      if (const auto spelled = parameter || expands ? std::nullopt : spellAtAnyCost(types, site_))
        parameter = {*spelled, {}};
      if (!parameter)
        return false;
      parameter->isPack = expands;
      address_.parameters_.push_back(*parameter);
    }
    return true;
  }

  std::optional<Address::Parameter> deriveFromArgument(ArrayRef<TypeIn> types,
                                                       ArrayRef<QualType> kept) const {
    const ASTContext &ast = site_.ast;
    const auto isEach = [&](llvm::function_ref<QualType(QualType)> rule) {
      return llvm::all_of(llvm::zip(types, kept), [&](const auto &pair) {
        return ast.hasSameType(std::get<0>(pair).type, rule(std::get<1>(pair)));
      });
    };
    const auto bare = [](QualType type) { return type.getNonReferenceType().getUnqualifiedType(); };
    const Code plain = Helper::Plain + "<decltype((";
    if (isEach(bare))
      return Address::Parameter{plain, "))>"};
    if (isEach([](QualType type) { return type; }))
      return Address::Parameter{"decltype((", ")) &&"};
    if (isEach([&](QualType type) { return ast.getLValueReferenceType(bare(type).withConst()); }))
      return Address::Parameter{"const " + plain, "))> &"};
    return std::nullopt;
  }

  ArrayRef<Use> uses_;
  const Site &site_;
  SmallVector<Invocation> calls_;
  Address address_;
};

std::optional<Address> Address::of(ArrayRef<Use> calls, ArrayRef<bool> isPack, const Site &site) {
  return AddressFinder(calls, site).find(isPack);
}

Code Address::write(const Code &object, ArrayRef<Code> arguments, bool withNoexcept) const {
  const Code owner = owner_ ? Code(*owner_) : Helper::Plain + "<decltype(" + object + ")>";
  const Code scope = form == Form::Member ? owner + "::" : Code();
  if (!isOverloaded_)
    return "&" + scope + name_;

  Code types, samples;
  for (const auto &[index, parameter] : llvm::enumerate(parameters_)) {
    const Code type =
        parameter.prefix + (readsArgument(index) ? arguments[index] : Code()) + parameter.suffix;
    const char *comma = index == 0 ? "" : ", ", *dots = parameter.isPack ? "..." : "";
    types += comma + type + dots;
    samples += comma + Helper::Sample + "<" + type + ">()" + dots;
  }
  const std::string self = qualifiers_ + (qualifiers_.ends_with("&") ? "" : " &");
  const Code callee =
      form == Form::Member ? Helper::Sample + "<" + owner + self + ">()." + name_ : name_;
  const Code result =
      result_ ? Code(asOneName(*result_)) : "decltype(" + callee + "(" + samples + "))";
  return "static_cast<" + result + " (" + scope + "*)(" + types + ")" + qualifiers_ +
         (withNoexcept ? " noexcept" : "") + ">(&" + scope + name_ + ")";
}

} // namespace decoro
