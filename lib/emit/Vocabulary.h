//===- Vocabulary.h - The runtime's names for a machine's terms -----------===//
#ifndef DECORO_EMIT_VOCABULARY_H
#define DECORO_EMIT_VOCABULARY_H

#include "machine/Machine.h"

#include "llvm/ADT/StringRef.h"

#include <set>

namespace decoro {

/// The runtime's headers that some output needs, besides the core.
using RuntimeHeaders = std::set<std::string>;

class Vocabulary {
public:
  /// `coroutine` is a coroutine's own machine. What gets spelled adds its header to `headers`.
  Vocabulary(const Machine &coroutine, RuntimeHeaders &headers)
      : coroutine_(coroutine), headers_(headers) {}

  /// `code` with no term left. Each generated lambda gets `attributes`, since any may run the
  /// user's code. The user's own lambdas inherit nothing, as they do natively.
  Code spell(const Code &code, const Code &attributes = {}) const;

  /// A name in the runtime's namespace, from its core or else from <decoro/lowering/`header`.h>.
  std::string runtime(llvm::StringRef name, llvm::StringRef header = {}) const;
  std::string standard(llvm::StringRef name) const;
  /// `slot<T>`, as a declaration spells it.
  Code typeOf(const Slot &slot) const;
  /// When a late slot is looked up: where the list stands, or after the whole body.
  enum class Finding : std::uint8_t { Now, Later, InStruct };
  Code listOf(const Machine &machine, llvm::ArrayRef<SlotId> slots, Finding finding) const;

private:
  Code spell(const Code::Piece &piece, const Code &attributes) const;
  std::string spell(SlotRef ref) const;

  const Machine &coroutine_;
  RuntimeHeaders &headers_;
};

/// `code` with no term left, for people to read.
Code spelled(const Code &code, const Machine &coroutine);

/// The name of a helper that needs no namespace.
llvm::StringRef spellingOf(Helper helper);

} // namespace decoro

#endif
