//===- Pieces.cpp - Changing the generated text of some Code --------------===//

#include "source/Pieces.h"

#include "llvm/Support/ErrorHandling.h"

namespace decoro {
namespace {

Code codeOf(const Code::Piece &piece) {
  switch (piece.kind) {
  case Code::Kind::Text:
    return piece.text;
  case Code::Kind::Tokens:
    return piece.range;
  case Code::Kind::Trivia:
    return Code::trivia(piece.range.begin);
  case Code::Kind::NewLine:
    return Code::newLine();
  case Code::Kind::Blank:
    return Code::blank();
  case Code::Kind::Indent:
    return Code::indent();
  case Code::Kind::Dedent:
    return Code::dedent();
  case Code::Kind::Origin:
    return Code::origin(piece.range.begin);
  case Code::Kind::Unplaced:
    return Code::unplaced();
  case Code::Kind::Note:
    return Code::note(piece.text);
  case Code::Kind::Mark:
    return Code::mark(piece.text);
  }
  llvm_unreachable("every kind is handled");
}

} // namespace

Code changeText(const Code &code, llvm::function_ref<Code(llvm::StringRef)> change) {
  Code result;
  for (const Code::Piece &piece : code.pieces())
    result += piece.kind == Code::Kind::Text ? change(piece.text) : codeOf(piece);
  return result;
}

} // namespace decoro
