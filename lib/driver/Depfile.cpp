#include "driver/Depfile.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <vector>

namespace decoro {
namespace {

constexpr llvm::StringLiteral separator = " \\\n ";

std::string quoted(llvm::StringRef path) {
  llvm::SmallString<256> result;
  clang::quoteMakeTarget(llvm::sys::path::remove_leading_dotslash(path), result);
  return result.str().str();
}

/// Where `word` stands as a prerequisite.
std::size_t findPrerequisite(llvm::StringRef rules, const std::string &word) {
  const std::size_t space = std::min(rules.find(" " + word + " "), rules.find(" " + word + "\n"));
  return space == llvm::StringRef::npos ? space : space + 1;
}

/// The rule that holds `place`, with its line break.
llvm::StringRef ruleAt(llvm::StringRef rules, std::size_t place) {
  const auto endsRule = [&](std::size_t at) {
    return rules[at] == '\n' && (at == 0 || rules[at - 1] != '\\');
  };
  std::size_t begin = place;
  while (begin > 0 && !endsRule(begin - 1))
    --begin;
  std::size_t end = place;
  while (end < rules.size() && !endsRule(end))
    ++end;
  return rules.slice(begin, end + 1);
}

} // namespace

std::string dependencyRule(llvm::StringRef target, llvm::ArrayRef<std::string> files) {
  std::string rule = quoted(target) + ":";
  for (const std::string &file : files)
    rule += separator.str() + quoted(file);
  return rule + "\n";
}

std::string addDependency(llvm::StringRef rules, llvm::StringRef file) {
  const std::size_t colon = rules.find(':');
  return colon == llvm::StringRef::npos ? rules.str()
                                        : rules.str().insert(colon + 1, " " + quoted(file));
}

std::string replaceDependency(llvm::StringRef rules, llvm::StringRef lowered,
                              llvm::ArrayRef<std::string> files, bool phony) {
  std::string result = rules.str();
  const std::string old = quoted(lowered);
  const std::size_t place = findPrerequisite(rules, old);
  if (place == llvm::StringRef::npos)
    return result;
  const llvm::StringRef rule = ruleAt(rules, place);
  std::vector<std::string> added;
  for (const std::string &file : files)
    if (std::string word = quoted(file); findPrerequisite(rule, word) == llvm::StringRef::npos)
      added.push_back(std::move(word));
  result.replace(place, old.size(), llvm::join(added, separator));
  if (phony && !added.empty())
    for (const std::string &header : llvm::drop_begin(added))
      result += header + ":\n";
  return result;
}

} // namespace decoro
