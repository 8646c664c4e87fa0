//===- Lines.h - Code, written line by line -------------------------------===//
#ifndef DECORO_EMIT_LINES_H
#define DECORO_EMIT_LINES_H

#include "source/Code.h"

namespace decoro {

class Lines {
protected:
  void line(const Code &text) {
    code_ += text;
    code_ += Code::newLine();
  }
  void open(const Code &text) {
    line(text);
    code_ += Code::indent();
  }
  void close(const Code &text) {
    code_ += Code::newLine() + Code::dedent();
    line(text);
  }
  void label(const Code &text) {
    code_ += Code::dedent();
    line(text);
    code_ += Code::indent();
  }

  Code code_;
};

} // namespace decoro

#endif
