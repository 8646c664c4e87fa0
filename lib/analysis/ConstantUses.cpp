//===- ConstantUses.cpp - Where a local is named in a constant expression -===//
//
// The name of a local in the frame belongs to a reference, which no constant expression may use.
// There the name is replaced: by a static twin if the local is a constant, and otherwise by another
// object of its type, since the expression can depend on nothing else.
//
//   constexpr auto n = std::size(buffer);
//   constexpr auto n = std::size(decoro::stand_in<decoro::declared<decltype(f.buffer)>>());
//
//===----------------------------------------------------------------------===//

#include "analysis/Constants.h"
#include "analysis/Variables.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace clang;

namespace decoro {
namespace {

struct Mention {
  const ValueDecl *decl = nullptr;
  bool needsConstant = false, needsNoObject = false;
  /// In some instance it is in the bound of a variable-length array.
  bool isVariableBound = false;
};

class Finder : public ConstDynamicRecursiveASTVisitor {
public:
  using IsConstant = llvm::function_ref<bool(const VarDecl &)>;
  Finder(const FunctionDecl &pattern, const Source &source, IsConstant isConstant)
      : pattern_(pattern), source_(source), isConstant_(isConstant) {}

  std::map<TokenIndex, Mention> mentions;

  void scan(const FunctionDecl &function) {
    function_ = &function;
    TraverseStmt(&writtenBody(function));
  }

  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    const ValueDecl *decl = name->getDecl();
    if (!isa<VarDecl, BindingDecl>(decl) || decl->getDeclContext() != function_ ||
        decl->isImplicit() || name->isNonOdrUse() == NOUR_Unevaluated)
      return true;
    Mention &mention = mentions[source_.indexOf(name->getLocation())];
    if (function_ == &pattern_)
      mention.decl = decl;
    mention.needsConstant |= within_ == Within::Constant;
    mention.isVariableBound |= within_ == Within::VariableBound;
    mention.needsNoObject |=
        within_ == Within::DependentBound ||
        (name->isNonOdrUse() == NOUR_Constant && !hasMutableParts(decl->getType())) ||
        !isInReach(*decl);
    return true;
  }

  bool TraverseVarDecl(const VarDecl *variable) override {
    const llvm::SaveAndRestore inner(
        within_, variable->isConstexpr() || isConstant_(*variable) ? Within::Constant : within_);
    return ConstDynamicRecursiveASTVisitor::TraverseVarDecl(variable);
  }
  bool TraverseIfStmt(const IfStmt *branch) override {
    if (branch->isConstexpr())
      traverse(branch->getCond(), Within::Constant);
    return ConstDynamicRecursiveASTVisitor::TraverseIfStmt(branch);
  }
  bool TraverseConstantExpr(const ConstantExpr *constant) override {
    return traverse(constant->getSubExpr(), Within::Constant);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) override {
    const llvm::SaveAndRestore inner(within_, Within::Constant);
    return ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
  }
  bool VisitCaseStmt(const CaseStmt *label) override {
    return traverse(label->getLHS(), Within::Constant) &&
           traverse(label->getRHS(), Within::Constant);
  }
  bool VisitStaticAssertDecl(const StaticAssertDecl *assertion) override {
    return traverse(assertion->getAssertExpr(), Within::Constant);
  }
  bool VisitEnumConstantDecl(const EnumConstantDecl *enumerator) override {
    return traverse(enumerator->getInitExpr(), Within::Constant);
  }
  bool TraverseAttr(const Attr *attribute) override {
    const llvm::SaveAndRestore inner(within_,
                                     isa<AlignedAttr>(attribute) ? Within::Constant : within_);
    return ConstDynamicRecursiveASTVisitor::TraverseAttr(attribute);
  }
  bool VisitArrayTypeLoc(ArrayTypeLoc array) override {
    return traverse(array.getSizeExpr(),
                    isa<ConstantArrayType>(array.getTypePtr())   ? Within::Constant
                    : isa<VariableArrayType>(array.getTypePtr()) ? Within::VariableBound
                                                                 : Within::DependentBound);
  }

  /// Only the semantic form says which names are merely read.
  bool TraverseInitListExpr(const InitListExpr *list) override {
    for (const Expr *element : (list->getSemanticForm() ? list->getSemanticForm() : list)->inits())
      TraverseStmt(element);
    return true;
  }
  bool TraverseLambdaExpr(const LambdaExpr *lambda) override {
    for (const LambdaCapture &capture : lambda->explicit_captures())
      if (lambda->isInitCapture(&capture))
        TraverseStmt(cast<VarDecl>(capture.getCapturedVar())->getInit());
    lambdas_.push_back(lambda);
    TraverseTypeLoc(lambda->getCallOperator()->getTypeSourceInfo()->getTypeLoc());
    TraverseStmt(lambda->getBody());
    lambdas_.pop_back();
    return true;
  }
  bool TraverseCXXRecordDecl(const CXXRecordDecl *record) override {
    const llvm::SaveAndRestore inner(inClass_, true);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXRecordDecl(record);
  }

private:
  enum class Within : std::uint8_t { Code, Constant, DependentBound, VariableBound };

  bool traverse(const Expr *expr, Within within) {
    const llvm::SaveAndRestore inner(within_, within);
    return TraverseStmt(expr);
  }

  /// Whether the code being visited may use the object, and not only its value.
  bool isInReach(const ValueDecl &decl) const {
    const auto captures = [&](const LambdaCapture &capture) {
      return capture.capturesVariable() && capture.getCapturedVar() == &decl;
    };
    return !inClass_ && llvm::all_of(lambdas_, [&](const LambdaExpr *lambda) {
      return lambda->getCaptureDefault() != LCD_None || llvm::any_of(lambda->captures(), captures);
    });
  }

  const FunctionDecl &pattern_;
  const Source &source_;
  IsConstant isConstant_;
  const FunctionDecl *function_ = nullptr;
  Within within_ = Within::Code;
  bool inClass_ = false;
  SmallVector<const LambdaExpr *> lambdas_;
};

} // namespace

void Variables::findConstantUses() {
  // An initialiser that is a constant in only some instances is evaluated as any other.
  bool inPattern = true;
  const auto isConstantEverywhere = [&](const VarDecl &decl) {
    if (decl.getType()->isReferenceType())
      return false;
    if (const auto *const own = variables_.find(&decl); own != variables_.end())
      return own->second.constant && isConstant(decl);
    return inPattern && decl.getInit() && !decl.getInit()->isValueDependent() &&
           !decl.getType()->isDependentType() && !isa<ParmVarDecl>(decl) &&
           decl.isUsableInConstantExpressions(decl.getASTContext());
  };
  Finder finder(*coroutine_.pattern, source_, isConstantEverywhere);
  finder.scan(*coroutine_.pattern);
  inPattern = false;
  for (const FunctionDecl *instance : coroutine_.instances)
    if (instance != coroutine_.pattern)
      finder.scan(*instance);

  for (const auto &[token, mention] : finder.mentions) {
    const auto *const own = variables_.find(dyn_cast_if_present<VarDecl>(mention.decl));
    const bool isKnown = own != variables_.end();
    if (!mention.decl)
      continue;
    if (const auto *binding = dyn_cast<BindingDecl>(mention.decl);
        binding && !mention.needsConstant)
      bindings_[token] = binding;
    if (isKnown && own->second.constant ? mention.needsConstant || mention.needsNoObject
                                        : mention.needsConstant && !mention.isVariableBound)
      constantUses_[mention.decl].push_back(token);
  }
}

} // namespace decoro
