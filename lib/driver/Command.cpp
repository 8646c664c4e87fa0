#include "driver/Command.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace decoro {
namespace {

namespace options = clang::options;

bool affectsParse(const llvm::opt::Option &option) {
  constexpr std::array irrelevant{
      options::OPT_INPUT,       options::OPT_UNKNOWN,          options::OPT_o,
      options::OPT_x,           options::OPT_Action_Group,     options::OPT_M_Group,
      options::OPT_d_Group,     options::OPT_Diag_Group,       options::OPT_pedantic_Group,
      options::OPT_Link_Group,  options::OPT_DebugInfo_Group,  options::OPT_v,
      options::OPT_H,           options::OPT__HASH_HASH_HASH,  options::OPT_save_temps_EQ,
      options::OPT_fcoroutines, options::OPT_fno_coroutines,   options::OPT_fmodules,
      options::OPT__DASH_DASH,  options::OPT__serialize_diags, options::OPT_include_pch};
  return option.matches(options::OPT_w) ||
         llvm::none_of(irrelevant, [&](options::ID id) { return option.matches(id); });
}

/// Spells nvcc's options as GCC does, where they differ and matter.
Words fromNvcc(llvm::ArrayRef<std::string> words) {
  Words result;
  for (std::size_t i = 0; i < words.size(); ++i) {
    llvm::StringRef word = words[i];
    if ((word == "--options-file" || word == "-optf") && i + 1 < words.size())
      result.push_back("@" + words[++i]);
    else if (word.consume_front("-isystem="))
      result.insert(result.end(), {"-isystem", word.str()});
    else
      result.push_back(word.str());
  }
  return result;
}

/// CMake hides the options of a precompiled header from Clang's driver: `-Xclang -include -Xclang
/// h`.
void unwrapForcedIncludes(std::vector<Argument> &arguments) {
  for (auto option = arguments.begin(); option != arguments.end(); ++option) {
    const auto file = std::next(option);
    if (option->name != "-Xclang" || file == arguments.end() || file->name != "-Xclang" ||
        (option->value != "-include" && option->value != "-include-pch"))
      continue;
    option->name = std::exchange(option->value, file->value);
    option->affectsParse = option->name == "-include";
    llvm::append_range(option->words, file->words);
    arguments.erase(file);
  }
}

/// Whether `word` continues the program, as "g++" does in "ccache g++ main.cpp".
bool isProgramWord(llvm::StringRef word) {
  namespace types = clang::driver::types;
  const llvm::StringRef extension = llvm::sys::path::extension(word).substr(1);
  return !word.starts_with("-") && !word.starts_with("@") && extension != "a" &&
         extension != "so" && types::lookupTypeForExtension(extension) == types::TY_INVALID;
}

} // namespace

std::optional<Language> languageOf(llvm::StringRef path, llvm::StringRef dashX) {
  using Names = std::initializer_list<llvm::StringRef>;
  const llvm::StringRef name =
      dashX.empty() || dashX == "none" ? llvm::sys::path::extension(path) : dashX;
  const auto is = [&](Names names) { return llvm::is_contained(names, name); };
  if (is({"c++", ".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP"}))
    return Language{};
  if (is({"c++-header", ".h", ".hpp", ".hh", ".hxx", ".h++", ".H", ".ipp", ".inl", ".tcc", ".tpp"}))
    return Language{.header = true};
  if (is({"cuda", "cu", ".cu", ".cuh"}))
    return Language{.header = name == ".cuh", .cuda = true};
  return std::nullopt;
}

std::string includeLine(const std::string &path) {
  const bool hasQuote = llvm::StringRef(path).contains('"');
  return hasQuote ? "#include <" + path + ">\n" : "#include \"" + path + "\"\n";
}

llvm::Expected<Command> Command::parse(Words program, llvm::ArrayRef<std::string> arguments,
                                       llvm::StringRef directory) {
  Command command;
  command.program = std::move(program);
  const Words given = command.isNvcc() ? fromNvcc(arguments) : arguments.vec();
  auto words = llvm::map_to_vector(given, [](const std::string &word) { return word.c_str(); });
  command.usedResponseFile = llvm::any_of(words, [](const char *word) { return *word == '@'; });
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext responseFiles(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = responseFiles.setCurrentDir(directory).expandResponseFiles(words))
    return error;

  const llvm::opt::InputArgList list(words.begin(), words.end());
  std::string dashX;
  for (unsigned next = 0; next < words.size();) {
    const unsigned first = next;
    const std::unique_ptr<llvm::opt::Arg> parsed = clang::getDriverOptTable().ParseOneArg(
        list, next, llvm::opt::Visibility(options::ClangOption));
    if (!parsed)
      return llvm::createStringError(llvm::Twine("'") + words[first] + "' needs a value");
    if (*words[first] == '@')
      return llvm::createStringError(llvm::Twine("cannot read '") + words[first] + "'");
    const llvm::opt::Option &option = parsed->getOption();
    Argument &argument = command.arguments.emplace_back();
    argument.words.assign(words.begin() + first, words.begin() + next);
    argument.value = parsed->getNumValues() > 0 ? parsed->getValues().back() : "";
    argument.affectsParse = affectsParse(option);
    if (option.matches(options::OPT_INPUT))
      argument.source = languageOf(argument.value, dashX);
    else if (option.matches(options::OPT_UNKNOWN))
      argument.name = argument.value;
    else
      argument.name = option.getPrefixedName();
    if (argument.name == "-x")
      dashX = argument.value;
  }
  unwrapForcedIncludes(command.arguments);
  return command;
}

llvm::Expected<Command> Command::parseLine(llvm::ArrayRef<std::string> words,
                                           llvm::StringRef directory) {
  if (words.empty())
    return llvm::createStringError("the command names no compiler");
  const std::size_t size = 1 + words.drop_front().take_while(isProgramWord).size();
  return parse(words.take_front(size), words.drop_front(size), directory);
}

const Argument *Command::find(llvm::StringRef name) const {
  for (const Argument &argument : llvm::reverse(arguments))
    if (argument.name == name)
      return &argument;
  return nullptr;
}

void Command::remove(llvm::StringRef name) {
  llvm::erase_if(arguments, [&](const Argument &argument) { return argument.name == name; });
}

Words Command::words() const {
  Words result;
  for (const Argument &argument : arguments)
    llvm::append_range(result, argument.words);
  return result;
}

bool Command::asksForConcepts() const {
  for (const Argument &argument : llvm::reverse(arguments))
    if (llvm::is_contained({"-fconcepts", "-fconcepts-ts", "-fno-concepts"}, argument.name))
      return argument.name != "-fno-concepts";
  return false;
}

bool Command::isNvcc() const {
  return !program.empty() && llvm::sys::path::stem(program.back()) == "nvcc";
}

} // namespace decoro
