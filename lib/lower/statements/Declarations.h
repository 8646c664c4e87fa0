//===- Declarations.h - Local variables that a resume has to pass ---------===//
#ifndef DECORO_LOWER_STATEMENTS_DECLARATIONS_H
#define DECORO_LOWER_STATEMENTS_DECLARATIONS_H

#include "lower/statements/Objects.h"

namespace decoro {

class Declarations : public Walk {
public:
  explicit Declarations(const Walk &walk) : Walk(walk) {}

  /// `range` is empty for the declaration in a condition, which has no semicolon.
  void declaration(const clang::DeclStmt &written, TokenRange range);
  void declare(const Variable &variable, const Declarator &declarator,
               const Initializer &initializer);

private:
  void defineClassFirst(std::vector<Declarator> &declarators,
                        llvm::ArrayRef<const clang::VarDecl *> variables);
  void declareAnonymousUnion(const Variable &variable, TokenRange statement);
  Initializer initializerOf(const clang::VarDecl &decl, Declarator &declarator) const;
  bool mayRebuild(const Variable &variable, const Declarator &declarator);
  bool declareInPlace(const Variable &variable, const Declarator &declarator);
  void checkConstant(const clang::VarDecl &decl);

  Objects objects_{*this};
};

} // namespace decoro

#endif
