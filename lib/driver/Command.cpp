#include "driver/Command.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

namespace decoro {
namespace {

namespace options = clang::options;

auto pointersTo(const Words &words) {
  return llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); });
}

bool affectsParse(const llvm::opt::Option &option) {
  constexpr std::array irrelevant{
      options::OPT_INPUT,       options::OPT_UNKNOWN,          options::OPT_o,
      options::OPT_x,           options::OPT_Action_Group,     options::OPT_M_Group,
      options::OPT_d_Group,     options::OPT_Diag_Group,       options::OPT_pedantic_Group,
      options::OPT_Link_Group,  options::OPT_DebugInfo_Group,  options::OPT_v,
      options::OPT_H,           options::OPT__HASH_HASH_HASH,  options::OPT_save_temps_EQ,
      options::OPT_fcoroutines, options::OPT_fno_coroutines,   options::OPT_fmodules,
      options::OPT__DASH_DASH,  options::OPT__serialize_diags, options::OPT_include_pch,
      options::OPT_Wp_COMMA,    options::OPT_Xpreprocessor};
  return option.matches(options::OPT_w) ||
         llvm::none_of(irrelevant, [&](options::ID id) { return option.matches(id); });
}

bool choosesOutput(const llvm::opt::Option &option, const Argument &argument) {
  static const llvm::Regex others(
      "^--?(dump|aux-info|save-temps|serialize-diag|gen-cdb|time$|[CPHv]$|CC$|###$|f(deps-|dump-|"
      "diagnostics-(format|add-output|set-output)|"
      "directives-only|pch-preprocess|rewrite-includes|time-trace|opt-info|compare-debug))");
  return option.matches(options::OPT_o) || option.matches(options::OPT_Action_Group) ||
         option.matches(options::OPT_M_Group) || option.matches(options::OPT_d_Group) ||
         others.match(argument.name) ||
         (argument.name == "-Xclang" && argument.value.starts_with("-emit-"));
}

/// Whether GCC takes the next word for the value of `word`, which Clang's table does not know.
bool takesNextWord(llvm::StringRef word, bool isInner) {
  static const llvm::Regex pattern("^(--?dump(base|base-ext|dir)|-aux-info|-wrapper|-imultiarch)$");
  return pattern.match(word) || (isInner && (word == "-MD" || word == "-MMD"));
}

/// Takes one argument off `list`, at `next`.
llvm::Expected<Argument> takeArgument(const llvm::opt::InputArgList &list, unsigned &next,
                                      bool isInner) {
  const unsigned first = next;
  const std::string word = list.getArgString(first);
  if (word.starts_with('@'))
    return llvm::createStringError("cannot read '" + word + "'");
  const std::unique_ptr<llvm::opt::Arg> parsed = clang::getDriverOptTable().ParseOneArg(
      list, next, llvm::opt::Visibility(options::ClangOption));
  const bool isPair = takesNextWord(word, isInner);
  if (isPair)
    next = first + 2;
  if (!parsed || next > list.getNumInputArgStrings())
    return llvm::createStringError("'" + word + "' needs a value");

  const llvm::opt::Option &option = parsed->getOption();
  Argument argument;
  for (unsigned index = first; index < next; ++index)
    argument.words.emplace_back(list.getArgString(index));
  if (isPair || word == editorFlag || option.matches(options::OPT_UNKNOWN))
    argument.name = word;
  else if (!option.matches(options::OPT_INPUT))
    argument.name = option.getPrefixedName();
  if (isPair)
    argument.value = argument.words.back();
  else if (parsed->getNumValues() > 0)
    argument.value = parsed->getValues().back();
  argument.isInner = isInner;
  argument.affectsParse = !isPair && affectsParse(option);
  argument.choosesOutput = choosesOutput(option, argument);
  return argument;
}

llvm::Error takeArguments(llvm::ArrayRef<const char *> words, bool isInner,
                          std::vector<Argument> &arguments) {
  const llvm::opt::InputArgList list(words.begin(), words.end());
  for (unsigned next = 0; next < words.size();)
    if (llvm::Error error = takeArgument(list, next, isInner).moveInto(arguments.emplace_back()))
      return error;
  return llvm::Error::success();
}

bool wrapsOthers(const Argument &argument) {
  return argument.name == "-Wp," || argument.name == "-Xpreprocessor";
}

/// Adds the inner arguments. Compilers, too, put them after all others.
void unwrapPreprocessorOptions(std::vector<Argument> &arguments) {
  Words inner;
  for (const Argument &argument : arguments)
    if (argument.name == "-Xpreprocessor")
      inner.push_back(argument.value);
    else if (argument.name == "-Wp,")
      for (const llvm::StringRef word : llvm::drop_begin(llvm::split(argument.words.front(), ',')))
        inner.push_back(word.str());
  // What cannot be taken apart is for the compiler to complain of.
  if (llvm::errorToBool(takeArguments(pointersTo(inner), /*isInner=*/true, arguments)))
    arguments.pop_back();
  for (Argument &argument : arguments)
    if (argument.isInner && argument.isFile())
      argument.name = "<word>";
}

void findSources(Command &command) {
  std::string dashX;
  for (Argument &argument : command.arguments) {
    if (argument.name == "-x")
      dashX = argument.value == "none" ? "" : argument.value;
    if (!argument.isFile())
      continue;
    const llvm::StringRef extension = llvm::sys::path::extension(argument.value);
    argument.source = languageOf(argument.value, dashX);
    if (dashX.empty() && (extension == ".c" || extension == ".i") && command.isCxxDriver())
      argument.source = Language{.preprocessed = extension == ".i"};
    if (argument.source && command.find("-fpreprocessed"))
      argument.source->preprocessed = true;
  }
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
  if (is({"c++-cpp-output", ".ii"}))
    return Language{.preprocessed = true};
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
  auto words = pointersTo(given);
  command.usedResponseFile = llvm::any_of(words, [](const char *word) { return *word == '@'; });
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext responseFiles(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = responseFiles.setCurrentDir(directory).expandResponseFiles(words))
    return error;

  if (llvm::Error error = takeArguments(words, /*isInner=*/false, command.arguments))
    return error;
  unwrapForcedIncludes(command.arguments);
  unwrapPreprocessorOptions(command.arguments);
  findSources(command);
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
  removeIf([&](const Argument &argument) { return argument.name == name; });
}

void Command::removeIf(llvm::function_ref<bool(const Argument &)> matches) {
  const bool splitsWrapper = llvm::any_of(
      arguments, [&](const Argument &argument) { return argument.isInner && matches(argument); });
  llvm::erase_if(arguments, matches);
  if (splitsWrapper)
    rewrap();
}

void Command::rewrap() {
  llvm::erase_if(arguments, wrapsOthers);
  std::vector<Argument> wrappers;
  for (const Argument &argument : arguments) {
    if (!argument.isInner)
      continue;
    // Clang knows -MD only after -Wp, which cannot pass a comma on.
    if (!llvm::StringRef(llvm::join(argument.words, "")).contains(','))
      wrappers.push_back({"-Wp,", argument.value, {"-Wp," + llvm::join(argument.words, ",")}});
    else
      for (const std::string &word : argument.words)
        wrappers.push_back({"-Xpreprocessor", word, {"-Xpreprocessor", word}});
  }
  llvm::append_range(arguments, wrappers);
}

Words Command::words() const {
  Words result;
  for (const Argument &argument : arguments)
    if (!argument.isInner)
      llvm::append_range(result, argument.words);
  return result;
}

bool Command::isCxxDriver() const {
  if (const Argument *mode = find("--driver-mode="))
    return mode->value == "g++";
  static const llvm::Regex name("\\+\\+|cxx|CC$");
  return !program.empty() && name.match(llvm::sys::path::filename(program.back()));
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
