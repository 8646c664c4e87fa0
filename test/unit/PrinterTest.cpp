// Each case gives a file and the text that its edits must produce. The last pair of braces is
// printed as a body, and the word `old` is replaced with `fresh`.

#include "assemble/Assemble.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"

#include <functional>

namespace decoro {
namespace {

/// Gives the code for a body from the tokens between its braces.
using Body = std::function<Code(TokenRange)>;

Code statements(TokenRange range) {
  return Code::trivia(range.begin) + range + Code::newLine() + Code::trivia(range.end);
}

Edits editsOf(const Source &source, const Body &body) {
  Edits edits;
  std::vector<TokenIndex> open;
  TokenRange last;
  for (TokenIndex token = 0; token < source.size(); ++token) {
    if (source.name(token) == "old") {
      edits.push_back({{token, token + 1}, "fresh"});
    } else if (source.kind(token) == clang::tok::l_brace) {
      open.push_back(token);
    } else if (source.kind(token) == clang::tok::r_brace) {
      last = {open.back(), token + 1};
      open.pop_back();
    }
  }
  if (!last.empty())
    edits.push_back({last,
                     "{" + Code::indent() + Code::newLine() + body({last.begin + 1, last.end - 1}) +
                         Code::dedent() + Code::newLine() + Code::origin(last.end - 1) + "}",
                     /*isBody=*/true});
  return edits;
}

class PrintAction : public clang::PreprocessorFrontendAction {
public:
  explicit PrintAction(std::function<void(const Source &)> use) : use_(std::move(use)) {}

private:
  void ExecuteAction() override {
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    const Source source(preprocessor);
    preprocessor.EnterMainSourceFile();
    preprocessor.LexTokensUntilEOF();
    use_(source);
  }

  std::function<void(const Source &)> use_;
};

/// Leaves out the include of the runtime, and the definitions at the top of the file.
std::string print(const std::string &text, const Options &options, const Body &body = statements) {
  std::string output;
  auto action = std::make_unique<PrintAction>([&](const Source &source) {
    output = assemble(source, editsOf(source, body), {}, options, "out.cpp", {}).text;
  });
  EXPECT_TRUE(clang::tooling::runToolOnCodeWithArgs(std::move(action), text, {"-w"}, "in.cpp"));
  llvm::StringRef rest = llvm::StringRef(output).split("<decoro/core.h>").second.ltrim();
  while (rest.starts_with("#pragma pop_macro"))
    rest = rest.split('\n').second;
  return rest.str();
}

std::string print(const std::string &text, const Body &body = statements) {
  Options options;
  options.lineDirectives = false;
  return print(text, options, body);
}

Code nested(TokenRange range) {
  return "if (go) {" + Code::indent() + Code::newLine() + statements(range) + Code::dedent() + "}";
}

Code twice(TokenRange range) { return statements(range) + range; }

TEST(Printer, KeepsCommentsAndSpacingAtTheNewDepth) {
  EXPECT_EQ(
      print("f() {\n    // above\n    a  =  1; // beside\n\n    b(1,\n      2);\n    // last\n}\n",
            nested),
      "f() {\n    if (go) {\n        // above\n        a  =  1; // beside\n\n        b(1,\n"
      "          2);\n        // last\n    }\n}\n");
}

TEST(Printer, DoesNotMoveTheLinesOfARawString) {
  EXPECT_EQ(print("f() {\n  g(R\"(a\n b)\");\n}\n", nested),
            "f() {\n  if (go) {\n    g(R\"(a\n b)\");\n  }\n}\n");
}

TEST(Printer, ExpandsOnlyTheCallsThatHoldAnEdit) {
  EXPECT_EQ(print("#define N 4\n#define SAY(x) say(#x, x, __LINE__)\nSAY(old + N); SAY(N);\n"),
            "say(\"old + N\", fresh + N, 3); SAY(N);\n");
}

TEST(Printer, ExpandsAnArgumentThatTheMacroTakesApart) {
  EXPECT_EQ(print("#define PAIR 1, 2\n#define PICK(a, b, c) a + b\n#define M(x, y) PICK(x, y)\n"
                  "M(old, PAIR);\n"),
            "fresh + 1;\n");
}

TEST(Printer, KeepsExpandedTokensApart) {
  EXPECT_EQ(print("#define NEG(x) -x\nNEG(-old);\n"), "- -fresh;\n");
}

TEST(Printer, HidesAMacroFromItsOwnExpansion) {
  EXPECT_EQ(print("#define g(x) g(x, 0)\ng(old);\n"),
            "#pragma push_macro(\"g\")\n#undef g\ng(fresh, 0)\n#pragma pop_macro(\"g\")\n;\n");
}

TEST(Printer, HidesAMacroFromGeneratedTextButNotFromTheUsers) {
  EXPECT_EQ(print("#define go 1\nf() {\n  g(go);\n}\n", nested),
            "f() {\n#pragma push_macro(\"go\")\n#undef go\n  if (go) {\n#pragma pop_macro(\"go\")\n"
            "    g(go);\n  }\n}\n");
}

TEST(Printer, WritesADirectiveOnceAndExpandsWhatItWouldChange) {
  EXPECT_EQ(print("#define N 1\nf() {\n  a(N);\n#undef N\n#define N 2\n  b(N);\n}\n", twice),
            "f() {\n  a(N);\n#undef N\n#define N 2\n  b(N);\n  a(1);\n  b(N);\n}\n");
}

TEST(Printer, KeepsTheDirectivesOfTextThatIsLeftOut) {
  EXPECT_EQ(print("f() {\n#define N 2\n  a;\n}\nN;\n", [](TokenRange) { return "b;"; }),
            "f() {\n  b;\n}\n#define N 2\nN;\n");
}

TEST(Printer, ResolvesConditionalsInABody) {
  EXPECT_EQ(print("f() {\n#if 0\n  a;\n#else // not 0\n  b;\n#endif\n}\n"), "f() {\n  b;\n}\n");
}

TEST(Printer, ClosesAConditionalThatEndsInABody) {
  EXPECT_EQ(print("#if 1\nf() {\n#else\ng() {\n#endif\n  a;\n}\n"),
            "#if 1\nf() {\n  a;\n}\n#endif\n");
}

TEST(Printer, UsesUpTheCounterOfAnExpandedCall) {
  EXPECT_EQ(print("#define ID(x) x + __COUNTER__\nf() {\n  ID(old);\n  ID(b);\n}\n"),
            "f() {\n  fresh + 0;\n#if __COUNTER__ // as the expanded macros did\n#endif\n"
            "  ID(b);\n}\n");
}

TEST(Printer, WritesLineDirectivesOnlyWhereTheCountIsOff) {
  auto body = [](TokenRange range) {
    return Code::unplaced() + "struct s;" + Code::newLine() + statements(range);
  };
  EXPECT_EQ(print("f() {\n  a;\n\n  b;\n}\nc;\n", Options(), body),
            "#line 1 \"in.cpp\"\nf() {\n  struct s;\n#line 2\n  a;\n\n  b;\n}\nc;\n");
}

TEST(Printer, CountsLinesAfreshAfterABranchWithAnEdit) {
  EXPECT_EQ(print("a;\n#if 1\nold;\n#else\nb;\n#endif\nc;\n", Options()),
            "#line 1 \"in.cpp\"\na;\n#if 1\nfresh;\n#else\n#line 5 \"in.cpp\"\nb;\n#endif\n"
            "#line 7 \"in.cpp\"\nc;\n");
}

TEST(Printer, FollowsTheUsersLineDirectivesAndEscapesTheName) {
  EXPECT_EQ(print("f() {\n#line 70 \"a\\\\b\\\"c\"\n  a;\n}\n", Options()),
            "#line 1 \"in.cpp\"\nf() {\n#line 70 \"a\\\\b\\\"c\"\n  a;\n}\n");
}

TEST(Printer, WritesNotesOnlyOnRequest) {
  auto body = [](TokenRange range) { return Code::note("Why.") + range; };
  Options options;
  options.lineDirectives = false;
  EXPECT_EQ(print("f() { a; }\n", options, body), "f() {\n  a;\n}\n");
  options.annotate = true;
  EXPECT_EQ(print("f() { a; }\n", options, body), "f() {\n  // Why.\n  a;\n}\n");
}

TEST(Printer, KeepsTheLineBreaksOfTheFile) {
  EXPECT_EQ(print("f() {\r\n  a; // b\r\n}\r\n", nested),
            "f() {\r\n  if (go) {\r\n    a; // b\r\n  }\r\n}\r\n");
}

} // namespace
} // namespace decoro
