//===- Mentions.h - Where the body names a local --------------------------===//
#ifndef DECORO_ANALYSIS_MENTIONS_H
#define DECORO_ANALYSIS_MENTIONS_H

#include "analysis/Body.h"
#include "machine/Steps.h"

#include <map>

namespace decoro {

class Mentions {
public:
  explicit Mentions(const Body &body);

  /// The uses of a variable, or of one `name` of a structured binding. It has no stand-in yet.
  Bind::Name of(const Variable &variable, const clang::ValueDecl &name) const;
  /// Where it is evaluated for certain.
  std::vector<TokenIndex> evaluationsOf(const clang::ValueDecl &name) const {
    return evaluations_.lookup(&name);
  }
  /// Whether the names in `code` mean throughout the variable's scope what they mean at its
  /// declaration.
  bool isPortable(const Code &code, const Variable &variable) const;

private:
  friend class MentionFinder;
  enum class Need : std::uint8_t {
    Object, ///< Any lvalue for the same object will do.
    Type,   ///< It asks how the name was declared, or has to be a constant.
    Name    ///< It is in a lambda or in a class.
  };
  struct Mention {
    const clang::ValueDecl *decl = nullptr;
    Need need = Need::Object;
  };
  bool isHidden(TokenIndex token, const Variable &variable, llvm::StringRef name) const;
  bool isInCopiedMacro(TokenIndex token) const;

  const Body &body_;
  llvm::DenseMap<TokenIndex, Mention> mentions_;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<TokenIndex>> evaluations_;
  /// Every declaration outside lambdas and classes, by name and place. The value is null unless it
  /// is a local.
  llvm::StringMap<std::map<TokenIndex, const Variable *>> declarations_;
  /// The macro calls whose text has a word, which another definition of the macro may evaluate.
  llvm::StringMap<std::vector<TokenIndex>> inMacroText_;
};

} // namespace decoro

#endif
