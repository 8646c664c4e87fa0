#include "driver/Records.h"

#include "driver/Depfile.h"
#include "driver/Process.h"
#include "driver/System.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/YAMLParser.h"

#include <cstdlib>

namespace decoro {
namespace {

namespace fs = llvm::sys::fs;

bool asksForRules(const Argument &argument) {
  return argument.name == "-MD" || argument.name == "-MMD";
}

/// The names that the compiler derives follow rules that differ between its versions, so it is
/// asked what it would run.
Words derivedDepfiles(const Command &command) {
  Words words = command.program;
  llvm::append_range(words, command.words());
  words.emplace_back("-###");
  const std::string steps = llvm::expectedToOptional(outputOf(words)).value_or("");
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  Words files;
  for (const llvm::StringRef line : llvm::split(steps, '\n')) {
    llvm::SmallVector<const char *> step;
    if (line.starts_with(" "))
      llvm::cl::TokenizeGNUCommandLine(line, saver, step);
    for (std::size_t i = 1; i < step.size(); ++i)
      if (llvm::is_contained({"-MD", "-MMD", "-dependency-file"}, llvm::StringRef(step[i - 1])))
        files.emplace_back(step[i]);
  }
  return files;
}

std::string replaceAll(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// As Clang writes a word into a database entry.
std::string entryWord(llvm::StringRef word) { return '"' + llvm::yaml::escape(word) + '"'; }

llvm::Error append(llvm::StringRef path, llvm::StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, fs::OF_Append);
  out.SetUnbuffered(); // One write, so that the rules of two commands cannot interleave.
  return cannot("write", path, error ? error : print(out, text));
}

} // namespace

llvm::Error Records::Record::divert(Scratch &scratch) {
  destination = path;
  // A space would end the path in a variable, and a comma after -Wp.
  return scratch.temporary(" ,").moveInto(path);
}

llvm::Error Records::prepare(Command &command, Scratch &scratch) {
  if (standIns_.empty())
    return llvm::Error::success();
  hasPhonyRules_ = command.find("-MP") != nullptr;
  const Argument *request = command.find("-MD") ? command.find("-MD") : command.find("-MMD");
  if (request && !request->isInner && !command.find("-MF"))
    for (std::string &file : derivedDepfiles(command))
      records_.push_back({Kind::Rules, std::move(file)});

  bool changedInner = false;
  for (Argument &argument : command.arguments) {
    if (argument.name != "-MF" && argument.name != "-MJ" &&
        !(argument.isInner && asksForRules(argument)))
      continue;
    Record &record = records_.emplace_back(
        argument.name == "-MJ" ? Kind::DatabaseEntry : Kind::Rules, argument.value);
    if (record.path != "-" && !isSpecialFile(record.path))
      continue;
    if (llvm::Error error = record.divert(scratch))
      return error;
    argument.words = {argument.name, record.path};
    changedInner |= argument.isInner;
  }
  if (changedInner)
    command.rewrap();

  for (const llvm::StringRef variable : depfileVariables) {
    const std::optional<std::string> value = llvm::sys::Process::GetEnv(variable);
    if (!value)
      continue;
    // It is "<file>" or "<file> <target>".
    const llvm::StringRef file = llvm::StringRef(*value).split(' ').first;
    Record &record = records_.emplace_back(
        variable.starts_with("SUNPRO") ? Kind::RulesWithoutSource : Kind::Rules, file.str());
    if (llvm::Error error = record.divert(scratch))
      return error;
    setenv(variable.str().c_str(), (record.path + value->substr(file.size())).c_str(),
           /*overwrite=*/1);
  }
  return llvm::Error::success();
}

std::string Records::mended(Kind kind, std::string text) const {
  for (const StandIn &standIn : standIns_) {
    if (kind == Kind::DatabaseEntry) {
      for (const std::string &flag : standIn.flags)
        text = replaceAll(text, ", " + entryWord(flag), "");
      text = replaceAll(text, entryWord(standIn.path), entryWord(standIn.original));
      continue;
    }
    if (kind == Kind::RulesWithoutSource)
      text = addDependency(text, standIn.path);
    text = replaceDependency(text, standIn.path, standIn.files, hasPhonyRules_);
    // Unless the command names the target, that is named after the scratch file too.
    const llvm::StringRef name = llvm::sys::path::filename(standIn.path);
    if (const llvm::StringRef prefix =
            name.drop_back(llvm::sys::path::filename(standIn.original).size());
        !prefix.empty())
      text = replaceAll(text, prefix, "");
  }
  return text;
}

llvm::Error Records::mend() const {
  for (const Record &record : records_) {
    if (!fs::is_regular_file(record.path))
      continue;
    llvm::Expected<std::string> text = readFile(record.path);
    if (!text)
      return text.takeError();
    const std::string result = mended(record.kind, *text);
    if (result == *text && (record.destination.empty() || result.empty()))
      continue;
    if (llvm::Error error = record.destination.empty() ? writeFile(record.path, result)
                                                       : append(record.destination, result))
      return error;
  }
  return llvm::Error::success();
}

} // namespace decoro
