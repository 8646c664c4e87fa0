//===- Snippet.h - Parses a few lines of C++ for a test -------------------===//
//
//   EXPECT_EQ(answers("variables", "Task f() { int [[n]] = get(); co_await Wait(); use(n); }"),
//             "crosses");
//
// A snippet sees `prelude` and no real header, which keeps a parse to a few milliseconds.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_TEST_UNIT_SNIPPET_H
#define DECORO_TEST_UNIT_SNIPPET_H

#include "driver/Rewrite.h"
#include "dump/Dump.h"
#include "source/Placement.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <functional>

namespace decoro {

struct Snippet {
  Snippet(std::string code) : code(std::move(code)) {}
  Snippet(const char *code) : code(code) {}

  std::string code;
  /// The text of another file, which is included before the code.
  std::string header;
  Options options;
};

namespace snippet {

constexpr const char *library = R"(
#pragma GCC system_header
namespace std {
template <class Result, class...> struct coroutine_traits {
  using promise_type = typename Result::promise_type;
};
template <class = void> struct coroutine_handle {
  coroutine_handle() = default;
  template <class Other> coroutine_handle(coroutine_handle<Other>) noexcept;
  static coroutine_handle from_address(void *) noexcept;
};
template <class T> constexpr T &&move(T &value) noexcept { return static_cast<T &&>(value); }
})";

constexpr const char *prelude = R"(
struct Wait {
  bool await_ready() noexcept;
  void await_suspend(std::coroutine_handle<>) noexcept;
  int await_resume() noexcept;
};
struct Task {
  struct promise_type {
    Task get_return_object();
    Wait initial_suspend();
    Wait final_suspend() noexcept;
    Wait yield_value(int);
    void return_void();
    void unhandled_exception();
  };
};
/// Nothing is known of what its members do.
struct Object {
  Object(int = 0);
  Object(const Object &);
  Object(Object &&);
  ~Object();
  int id;
};
int get();
void use(int, int = 0);
void keep(const void *);
#line 1
)";

class Action : public clang::SyntaxOnlyAction {
public:
  using Use = std::function<void(clang::Sema &, const Source &)>;
  explicit Action(Use use) : use_(std::move(use)) {}

private:
  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    const Source source(compiler.getPreprocessor());
    SyntaxOnlyAction::ExecuteAction();
    if (!compiler.getDiagnostics().hasErrorOccurred())
      use_(compiler.getSema(), source);
  }

  Use use_;
};

/// What comes before the code, in its own file.
inline std::string opening() {
  return std::string("#include \"library.h\"\n#include \"header.h\"") + prelude;
}

/// The offsets at which marked ranges begin and end, in the order in which they begin.
using Marks = std::vector<std::pair<std::size_t, std::size_t>>;

/// Removes each `[[` and `]]`.
inline Marks takeMarks(std::string &code) {
  Marks marks;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < code.size();) {
    const llvm::StringRef rest = llvm::StringRef(code).substr(at);
    if (rest.starts_with("[[")) {
      open.push_back(marks.size());
      marks.emplace_back(at, at);
    } else if (rest.starts_with("]]") && !open.empty()) {
      marks[open.back()].second = at;
      open.pop_back();
    } else {
      ++at;
      continue;
    }
    code.erase(at, 2);
  }
  return marks;
}

} // namespace snippet

/// Calls `use` while the AST lives. An error, in the parse or from `use`, fails the test.
inline void parse(const Snippet &snippet, const snippet::Action::Use &use) {
  EXPECT_TRUE(clang::tooling::runToolOnCodeWithArgs(
      std::make_unique<snippet::Action>(use), snippet::opening() + snippet.code,
      {"-std=c++20", "-nostdinc", "-w"}, "snippet.cpp", "decoro-unit-tests",
      std::make_shared<clang::PCHContainerOperations>(),
      {{"library.h", snippet::library}, {"header.h", snippet.header}}));
}

/// What the dump says of each range that is marked `[[so]]`, parted by "; ".
inline std::string answers(llvm::StringRef name, Snippet snippet) {
  const snippet::Marks marks = snippet::takeMarks(snippet.code);
  std::vector<std::string> found(marks.size(), "(no answer)");
  parse(snippet, [&](clang::Sema &sema, const Source &source) {
    const auto offsetOf = [&](clang::SourceLocation location) {
      return sema.getSourceManager().getFileOffset(location) - snippet::opening().size();
    };
    for (const Dump &each : dump(name, sema, source, snippet.options))
      for (const auto &[where, text] : each.answers)
        for (const auto &[mark, answer] : llvm::zip(marks, found))
          if (mark.first == offsetOf(beginOf(source, where.begin)) &&
              mark.second == offsetOf(endOf(source, where.end - 1)))
            answer = text;
  });
  return llvm::join(found, "; ");
}

/// The machine of each coroutine, laid out and verified. They outlive the parse.
inline std::vector<Machine> machinesOf(const Snippet &snippet) {
  std::vector<Machine> machines;
  parse(snippet, [&](clang::Sema &sema, const Source &source) {
    machines = rewrite(sema, source, snippet.options).machines;
  });
  return machines;
}

} // namespace decoro

#endif
