//===- Checks.cpp - Has the next compiler check what the lowering relied on -------------------===//
#include "assemble/Checks.h"

#include "compat/Containers.h"
#include "source/Bytes.h"
#include "source/RawTokens.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace decoro {
namespace {

std::string errorIf(StringRef condition, const std::string &message) {
  return ("#if " + condition + "\n#error " + stringLiteral(message) + "\n#endif\n").str();
}

class BranchCheck {
public:
  BranchCheck(const Source &source, const Headers &headers, const Runtime &runtime)
      : preprocessor_(source.preprocessor()), sources_(preprocessor_.getSourceManager()),
        headers_(headers), runtime_(runtime) {}

  std::optional<std::string> of(const Conditional &conditional) const {
    SmallVector<std::string> ways;
    bool asksCompiler = false;
    for (const SourceLocation test : conditional.tests) {
      const std::vector<StringRef> names = namesTestedAt(preprocessor_, test);
      asksCompiler |= llvm::any_of(names, [](StringRef name) { return name.starts_with("__"); });
      if (!names.empty())
        ways.push_back(opposite(test, conditional.lastHeld && test == conditional.tests.back(),
                                conditional.tests.size() == 1));
    }
    if (ways.empty())
      return std::nullopt;
    const PresumedLoc place = sources_.getPresumedLoc(conditional.tests.front());
    return errorIf(llvm::join(ways, " || "),
                   ("decoro: " + llvm::sys::path::filename(place.getFilename()) + ":" +
                    Twine(place.getLine()) +
                    " was lowered for another branch; lower it again with this build's flags" +
                    (asksCompiler ? " and --compiler" : ""))
                       .str());
  }

private:
  /// The condition under which the directive at `test` gives another answer than `held`.
  std::string opposite(SourceLocation test, bool held, bool standsAlone) const {
    const std::vector<Token> tokens = rawDirective(preprocessor_, test);
    const StringRef directive = wordOf(tokens.front());
    if (directive.ends_with("def"))
      return (held == directive.ends_with("ndef") ? "defined(" : "!defined(") +
             preprocessor_.getSpelling(tokens[1]) + ")";
    const std::string condition = spell(ArrayRef(tokens).drop_front());
    return !held && standsAlone ? condition : (held ? "!(" : "(") + condition + ")";
  }

  std::string spell(ArrayRef<Token> tokens) const {
    std::string text;
    while (!tokens.empty()) {
      const Token &token = takeFirst(tokens);
      if (!text.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine()))
        text += ' ';
      const auto [file, offset] = sources_.getDecomposedLoc(token.getLocation());
      std::optional<std::string> other;
      if (wordOf(token) == "__LINE__")
        other = std::to_string(sources_.getPresumedLineNumber(token.getLocation()));
      else if (wordOf(token).starts_with("__has_include"))
        for (const Directive &probe : scanDirectives(preprocessor_, file)) {
          if (probe.begin != offset)
            continue;
          other = respellHasInclude(probe, file, headers_, runtime_);
          if (other)
            tokens = tokens.drop_while([&](const Token &next) {
              return sources_.getFileOffset(next.getLocation()) < probe.end;
            });
        }
      text += other.value_or(preprocessor_.getSpelling(token));
    }
    return text;
  }

  const Preprocessor &preprocessor_;
  const SourceManager &sources_;
  const Headers &headers_;
  const Runtime &runtime_;
};

/// Joins the conditions, on as many lines as they need.
std::string anyOf(ArrayRef<std::string> conditions) {
  constexpr std::size_t width = 90;
  std::string text;
  for (const std::string &condition : conditions) {
    if (!text.empty())
      text += lastLine(text).size() + condition.size() > width ? " || \\\n    " : " || ";
    text += condition;
  }
  return text;
}

std::string flagOf(const Switch &each) {
  if (!each.wasGiven)
    return "-U" + each.name.str();
  return "-D" + each.name.str() + (each.value && *each.value != "1" ? "=" + *each.value : "");
}

std::string otherFlags(const std::string &flags) {
  return "decoro: this file was lowered with " + flags + "; lower it again with this build's flags";
}

/// The preprocessor can compare only numbers.
bool hasNumber(const Switch &each) {
  long long number = 0;
  return each.value && !each.onlyTypeMatters && !StringRef(*each.value).getAsInteger(0, number) &&
         !StringRef(*each.value).starts_with("0o");
}

/// The condition under which the macro is not as it was; empty if only `compare` can tell.
std::string differs(const Switch &each) {
  const std::string name = each.name.str();
  const std::string defined = "defined(" + name + ")";
  if (!hasNumber(each))
    return each.wasGiven ? "!" + defined : each.value ? "" : defined;
  const std::string other = "(" + name + " + 0) != " + *each.value;
  return each.wasGiven ? "!" + defined + " || " + other : "(" + defined + " && " + other + ")";
}

std::string compare(const Switch &each, StringRef value) {
  const std::string name = each.name.str();
  const std::string isSame =
      each.onlyTypeMatters
          ? "__is_same_as(decltype(+(" + name + ")), decltype(+" + value.str() + "))"
          : "__builtin_strcmp(DECORO_TEXT_OF(" + name + "), " + stringLiteral(value) + ") == 0";
  return "#ifdef " + name + "\nstatic_assert(" + isSame + ",\n              " +
         stringLiteral(otherFlags(flagOf(each))) + ");\n#endif\n";
}

} // namespace

Checks checkBranches(const Source &source, ArrayRef<const Conditional *> branches,
                     const Headers &headers, const Runtime &runtime) {
  const BranchCheck check(source, headers, runtime);
  Checks checks;
  for (const Conditional *conditional : branches)
    if (std::optional<std::string> text = check.of(*conditional))
      checks[conditional->opens] = std::move(*text);
  return checks;
}

std::string checkSwitches(ArrayRef<Switch> switches) {
  constexpr std::size_t switchesInCheck = 12;
  std::string lines;
  std::string comparisons;
  while (!switches.empty()) {
    SmallVector<std::string> conditions;
    SmallVector<std::string> flags;
    while (!switches.empty() && conditions.size() < switchesInCheck) {
      const Switch &each = takeFirst(switches);
      if (each.value && !hasNumber(each))
        comparisons += compare(each, *each.value);
      if (std::string condition = differs(each); !condition.empty()) {
        conditions.push_back(std::move(condition));
        flags.push_back(flagOf(each));
      }
    }
    if (!conditions.empty())
      lines += errorIf(anyOf(conditions), otherFlags(llvm::join(flags, " ")));
  }
  return lines + comparisons;
}

std::optional<std::string> respellHasInclude(const Directive &directive, FileID file,
                                             const Headers &headers, const Runtime &runtime) {
  const OptionalFileEntryRef target = headers.find(directive, file);
  if (directive.kind == Directive::Kind::HasIncludeNext) {
    if (directive.operand.starts_with("<") || directive.operand.starts_with("\""))
      return target ? "1" : "0";
    return std::nullopt;
  }
  if (target && runtime.embeds(*target))
    return "1";
  if (const std::optional<std::string> name = headers.rename(directive, file))
    return "__has_include(" + *name + ")";
  return std::nullopt;
}

} // namespace decoro
