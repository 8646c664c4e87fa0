//===- Lambdas.cpp - Attributes for the lambdas that decoro wrote ---------===//

#include "emit/Lambdas.h"

#include "source/Pieces.h"

#include <cstdint>

namespace decoro {

Code withLambdaAttributes(const Code &code, const Code &attributes) {
  if (attributes.empty())
    return code;
  // The head of one lambda may be spread over several pieces.
  enum class Part : std::uint8_t { Outside, Captures, Parameters } part = Part::Outside;
  unsigned brackets = 0;
  return changeText(code, [&](llvm::StringRef piece) {
    Code result;
    std::string text;
    for (const char next : piece) {
      if (part == Part::Parameters && brackets == 0 && next != '(') {
        result += std::exchange(text, {}) + "()" + attributes;
        part = Part::Outside;
      }
      text += next;
      if (llvm::StringRef(text).ends_with("[&,")) {
        part = Part::Captures;
      } else if (llvm::StringRef(text).ends_with("[&]") ||
                 (part == Part::Captures && next == ']')) {
        part = Part::Parameters;
      } else if (part == Part::Parameters && next == '(') {
        ++brackets;
      } else if (part == Part::Parameters && next == ')' && --brackets == 0) {
        result += std::exchange(text, {}) + attributes;
        part = Part::Outside;
      }
    }
    return result + text;
  });
}

} // namespace decoro
