#include "driver/Database.h"

#include "driver/System.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"

namespace decoro {

namespace tooling = clang::tooling;

llvm::Expected<Database> Database::load(llvm::StringRef path, Trust trust) {
  Database database;
  database.trust_ = std::move(trust);
  database.path_ =
      (path + (llvm::sys::fs::is_directory(path) ? "/compile_commands.json" : "")).str();
  std::string why;
  auto json = tooling::JSONCompilationDatabase::loadFromFile(database.path_, why,
                                                             tooling::JSONCommandLineSyntax::Gnu);
  if (!json)
    return llvm::createStringError("cannot read '" + database.path_ + "': " + why);
  database.sources_ = json->getAllFiles();
  llvm::erase_if(database.sources_, [](const std::string &file) { return !languageOf(file); });
  llvm::sort(database.sources_);
  database.commands_ = tooling::inferMissingCompileCommands(std::move(json));
  return database;
}

llvm::Error Database::complete(Job &job) const {
  for (std::string *path : {&job.input, &job.output, &job.depfile})
    if (!path->empty())
      *path = absolutePath(*path);

  std::vector<tooling::CompileCommand> entries;
  if (!job.output.empty())
    entries = commands_->getCompileCommands(job.output);
  if (entries.empty() || !entries.front().Heuristic.empty())
    entries = commands_->getCompileCommands(job.input);
  if (entries.empty() || (!entries.front().Heuristic.empty() && !job.language.header))
    return llvm::createStringError("'" + path_ + "' has no command for '" + job.input + "'");
  const tooling::CompileCommand &entry = entries.front();

  // A build with CXX="decoro --launch g++" records all three words.
  Words words = entry.CommandLine;
  if (const auto launch = llvm::find(words, "--launch"); launch != words.end())
    words.erase(words.begin(), launch + 1);
  // CMake writes such a file only as it builds. It names modules, which cannot be lowered anyway.
  llvm::erase_if(words, [](llvm::StringRef word) {
    return word.starts_with("@") && word.ends_with(".modmap");
  });
  llvm::Expected<Command> command = Command::parseLine(words, entry.Directory);
  if (!command)
    return command.takeError();

  // The build's own spelling of the path is the one that __FILE__ has.
  for (const Argument &argument : command->arguments)
    if (argument.source && absolutePath(argument.value, entry.Directory) == job.input) {
      job.input = argument.value;
      job.language = *argument.source;
      break;
    }
  if (!job.command.program.empty())
    command->program = job.command.program;
  else if (llvm::Error error = trust_.admitProgram(*command, entry.Directory))
    return error;
  if (llvm::Error error = trust_.admitFlags(*command, entry.Directory))
    return error;
  llvm::append_range(command->arguments, job.command.arguments);
  job.command = std::move(*command);
  job.directory = entry.Directory;
  return llvm::Error::success();
}

} // namespace decoro
