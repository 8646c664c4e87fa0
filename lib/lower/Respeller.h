//===- Respeller.h - Writing an expression out where it was not written ---===//
//
// The tokens of a default argument or a default member initialiser would mean something else in the
// coroutine. This prints the simple ones from the AST instead, with every name qualified.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_LOWER_RESPELLER_H
#define DECORO_LOWER_RESPELLER_H

#include "lower/Context.h"

#include <functional>

namespace decoro {

/// Which of a call's default arguments have to be written, each including those before it.
enum class Defaults : std::uint8_t {
  Locations,   ///< Those that ask where the call is.
  Temporaries, ///< Those with temporaries.
  All
};

/// The call that `core` makes: itself, or the constructor in `T(x)`.
const clang::Expr *callIn(const clang::Expr *core);

/// The arguments that `core` leaves to their defaults, up to the last that is wanted.
Operands defaultsToWrite(const clang::Expr *core, Defaults wanted, const Context &context);

/// Whether a default argument or member initialiser makes a temporary whose end could be noticed.
bool hasTemporary(const clang::Stmt *statement, const Context &context);

class Respeller {
public:
  /// Gives an operand's temporaries slots, and returns what to write in place of its text.
  using Keeper = std::function<std::string(const Operand &operand, const std::string &text)>;

  /// `at` is where the expression counts as being, and `self` the object that `this` points to.
  Respeller(Context &context, Speller speller, clang::SourceLocation at, std::string self = {})
      : context_(context), speller_(std::move(speller)), at_(at), self_(std::move(self)) {}
  Respeller(Context &context, Speller speller, clang::SourceLocation at, Keeper keeper)
      : context_(context), speller_(std::move(speller)), at_(at), keeper_(std::move(keeper)) {}

  std::string print(const clang::Expr *core);
  /// With `inPlace`, the keeper is also given each object that is passed by its address.
  std::string arguments(llvm::ArrayRef<Operand> all, bool inPlace = false);
  /// False once something could not be printed. The text is then of no use.
  bool isComplete() const { return complete_; }

private:
  std::string compose(const clang::Expr *core);
  std::string closedLambda(const clang::LambdaExpr &lambda);
  std::string name(const clang::DeclRefExpr &written);
  std::string call(const clang::CallExpr &written);
  std::string operatorCall(const clang::CXXOperatorCallExpr &written);
  std::string construction(const clang::Expr *core);
  std::string designatorOf(const Operand &element) const;
  std::vector<std::string> operands(const clang::Expr *core, unsigned skip = 0);
  std::string operand(const Operand &inner, const clang::Expr *parent);
  std::string converted(const Operand &inner, std::string text);
  std::string keep(const Operand &temporary, const std::string &text);
  std::string need(const std::optional<std::string> &text);

  Context &context_;
  Speller speller_;
  clang::SourceLocation at_;
  std::string self_;
  Keeper keeper_;
  unsigned kept_ = 0;
  /// Inside a constant, whose value cannot refer to the temporaries that went into it.
  bool inConstant_ = false;
  bool complete_ = true;
};

} // namespace decoro

#endif
