//===- Declarator.h - The parts of a variable's declaration, as tokens ----===//
#ifndef DECORO_SPELL_DECLARATOR_H
#define DECORO_SPELL_DECLARATOR_H

#include "spell/Site.h"

namespace decoro {

/// For `static const char *name[2] = {...}`, the fields are shown beside each.
struct Declarator {
  enum class Form : std::uint8_t { None, Copy, Parentheses, Braces };

  Code specifiers;        ///< `const char`
  Code before, after;     ///< `*` and `[2]`
  TokenRange name;        ///< `name`, or the brackets of a structured binding
  Code head;              ///< `static const char *name[2]`, with its attributes
  Form form = Form::None; ///< Copy
  TokenRange initializer; ///< `{...}`

  /// The declaration of `declared` with this type, or the type itself if that is empty.
  Code type(const std::string &declared = {}) const;
  /// Whether the type is only its specifiers.
  bool isSimple() const { return before.empty() && after.empty(); }
  /// The user's declaration, with another initialiser.
  Code with(const Code &value) const;
};

/// The declarators of a statement that starts at the token `begin`.
std::vector<Declarator> declaratorsOf(llvm::ArrayRef<const clang::VarDecl *> variables,
                                      TokenIndex begin, const Site &site);

} // namespace decoro

#endif
