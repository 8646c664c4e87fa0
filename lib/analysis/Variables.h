//===- Variables.h - Which locals a suspension affects --------------------===//
//
// Answers "must it be saved?" and leaves "where?" to layout. Liveness is by position in the source:
// a variable lives from its declaration to its last mention, stretched to the end of any loop round
// that, or to the end of its scope if it has a destructor or its address may be kept.
//
// A store through `char *` may change any byte of a frame, so a compiler cannot keep a field in a
// register round a loop. A scalar that such a loop uses is therefore *spilled*: it is a real local,
// and visits its field only for a suspension.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_VARIABLES_H
#define DECORO_ANALYSIS_VARIABLES_H

#include "analysis/Certainty.h"
#include "analysis/Facts.h"
#include "find/Coroutines.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace decoro {

struct Variable {
  const clang::VarDecl *decl = nullptr;
  TokenIndex name = 0;
  /// From the end of its initialiser to the end of its scope.
  TokenRange scope;
  TokenRange life;
  /// The suspensions in this range are those that it must survive.
  TokenRange needed;
  /// A resume lands in its scope, and so has to get past its declaration.
  bool inTheWay = false;
  /// It is still needed after a suspension.
  bool crosses = false;
  /// Its address may be kept.
  bool escapes = true;
  /// It is usable in constant expressions, or is a table that never changes. It stays a variable,
  /// unless its address may be kept.
  bool constant = false;
  /// The user's own `goto` or `case` may jump past its declaration.
  bool skipped = false;
  bool inConstexprArm = false;
  /// Its name can be bound at the top of the body without changing what any name means.
  bool hoistable = false;
  /// Another declaration hides it in part of its scope.
  bool hidden = false;
  /// It may be a real local, and would be faster for it.
  bool spills = false;
  /// It may be changed after its initialisation.
  bool written = true;
  /// If any, it is a list of these parameters and of constants, and each resume may build it again.
  llvm::SmallVector<Variable *, 2> sources;
};

/// Whether the object is mere bytes, so that its end has no effect.
bool isPlainData(const clang::VarDecl *decl);

class Variables {
public:
  Variables(const Coroutine &coroutine, const Source &source, const Facts &facts,
            const Options &options);

  bool has(const clang::VarDecl &decl) const { return variables_.contains(&decl); }
  /// `decl` is a local or a parameter.
  const Variable &of(const clang::VarDecl &decl) const { return variables_.find(&decl)->second; }
  /// Whether an unqualified `name` stands in `range`, which is within the body.
  bool mentions(llvm::StringRef name, TokenRange range) const;
  /// Whether a lambda names the variable in its captures.
  bool isCaptured(const clang::VarDecl &decl) const { return captured_.contains(&decl); }
  /// Everything that the body or the parameter list declares.
  const llvm::StringSet<> &localNames() const { return localNames_; }
  /// Whether the body has a using-directive, after which any name may mean something new.
  bool usesNamespace() const { return usesNamespace_; }
  /// For each local and binding, where a reference to it would not do: see ConstantUses.cpp.
  using ConstantUses = llvm::MapVector<const clang::ValueDecl *, std::vector<TokenIndex>>;
  const ConstantUses &constantUses() const { return constantUses_; }
  /// The structured binding that is named at `token`, if any is.
  const clang::BindingDecl *bindingAt(TokenIndex token) const { return bindings_.lookup(token); }
  bool hasBindings() const { return !bindings_.empty(); }
  /// Whether it has a class type, or may have, of which something could change unseen.
  bool isUncertainObject(const clang::VarDecl &decl) const;

  const Certainty certainty;

private:
  /// A loop, or an expression that suspends: what is used anywhere in it is needed to its end.
  struct Span {
    TokenRange range;
    std::optional<std::size_t> parent;
    /// How many branches it lies in.
    unsigned branches = 0;
    bool isLoop = false;
    /// It has a suspension that lies in no further branch.
    bool alwaysSuspends = false;
    /// The suspension, with its operand, if this is an expression that has only one.
    TokenRange onlySuspension = {};

    bool isExpression() const { return !isLoop; }
    bool isHot() const { return isLoop && !alwaysSuspends; }
  };
  struct Position {
    TokenIndex scopeEnd = 0;
    std::optional<std::size_t> span;
    unsigned branches = 0;
    bool inConstexprArm = false;
    bool inExpression = false;
  };

  void walk(const clang::Stmt *statement, Position position);
  void noteSuspension(const clang::Expr &suspension, Position position);
  void noteWrittenAgain(const clang::Expr &core);
  void declare(const clang::ParmVarDecl &parameter);
  void declare(const clang::DeclStmt &statement, Position position);
  void declare(const clang::VarDecl &decl, TokenRange statement, Position position);
  void findCaptures(const clang::Stmt *statement);
  bool livesToScopeEnd(const Variable &variable) const;
  llvm::SmallVector<const Span *> spansAround(TokenIndex token) const;
  void endAtLastUse(Variable &variable) const;
  bool isUsedIn(const Variable &variable, bool (Span::*isWanted)() const) const;
  bool isWorthSpilling(const Variable &variable) const;
  void findHoistable();

  // Recomputed.cpp
  bool isConstant(const clang::VarDecl &decl) const;
  void findSources(Variable &variable, bool isPinned);
  void keepSources();

  // ConstantUses.cpp
  void findConstantUses();

  const Coroutine &coroutine_;
  const Source &source_;
  const Facts &facts_;
  const bool shortcuts_;
  Syntax syntax_;
  ConstantUses constantUses_;
  llvm::DenseMap<TokenIndex, const clang::BindingDecl *> bindings_;
  llvm::MapVector<const clang::VarDecl *, Variable> variables_;
  llvm::StringMap<std::vector<TokenIndex>> mentions_;
  llvm::StringSet<> localNames_, otherNames_;
  /// The names in awaiters and in the initialisers of references, which a resume may evaluate
  /// again.
  llvm::StringSet<> writtenAgain_;
  llvm::DenseSet<const clang::ValueDecl *> captured_, inLoopHead_;
  std::vector<Span> spans_;
  /// Each `case` with the start of its switch, and each named label with zero.
  std::vector<std::pair<TokenIndex, TokenIndex>> labels_;
  bool hasNamedLabel_ = false;
  bool expandsPacks_ = false;
  bool usesNamespace_ = false;
};

} // namespace decoro

#endif
