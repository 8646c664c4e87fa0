//===- Assemble.cpp - From edits to the one output file ---------------------------------------===//
//
// Copies the main file byte for byte, and stops at three things: a passage with edits, which the
// printer writes; an include of a header that is absorbed, which is copied in the same way; and a
// directive that would mean something else in the output.
//
//===------------------------------------------------------------------------------------------===//
#include "assemble/Assemble.h"

#include "assemble/Checks.h"
#include "assemble/Directives.h"
#include "assemble/Headers.h"
#include "assemble/Prelude.h"
#include "assemble/Runtime.h"
#include "assemble/Skipped.h"
#include "compat/Containers.h"
#include "source/Bytes.h"
#include "source/Printer.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace decoro {
namespace {

class Assembler {
public:
  Assembler(const Source &source, const Edits &edits, const Reliance &reliance,
            const Options &options, const std::string &outputPath, Writer &writer)
      : source_(source), sources_(source.preprocessor().getSourceManager()), writer_(writer),
        headers_(source, outputPath), runtime_(source, options),
        checks_(checkBranches(source, reliance.branches, headers_, runtime_)),
        printer_(source, edits, checks_, writer) {}

  /// Returns the arguments of the `-include` flags that it absorbed.
  std::vector<std::string> run(ArrayRef<Switch> switches, ArrayRef<std::string> runtimeHeaders) {
    for (const Passage &passage : printer_.passages())
      add(passage);
    for (const Inclusion &inclusion : source_.transcript().inclusions)
      if (runtime_.embeds(inclusion.entry) && !isInRuntime(inclusion.hash))
        headers_.absorb(sources_.getFileID(inclusion.hash));
    preludes_ = placePreludes(source_, headers_, runtimeHeaders);
    for (const auto &[event, check] : checks_)
      checkedAt_[source_.transcript().events[event].location] = check;

    // This stands in for the `-include` among the runtime's flags.
    if (runtime_.isEmbedded())
      writer_.directive(runtime_.include("decoro/config.h"));
    writer_.directive(checkSwitches(switches));
    std::vector<std::string> flags;
    for (const Inclusion *flag : headers_.absorbForcedIncludes()) {
      if (flags.empty())
        writePrelude();
      if (flag->file.isValid())
        copyHeader(flag->file);
      flags.push_back(StringRef(flag->name).drop_front().drop_back().str());
    }
    copyFile(sources_.getMainFileID());
    return flags;
  }

  std::vector<std::string> copiedHeaders() const { return headers_.absorbedHeaders(); }

private:
  enum class Copy : std::uint8_t { MainFile, Header, SystemHeader };

  /// A file that is being copied.
  struct Reading {
    FileID file;
    StringRef text;
    ArrayRef<Passage> passages; ///< Those still to come.
    unsigned copied = 0;
    SmallVector<unsigned> conditionals; ///< `changes_` as it was at each open `#if`.
  };

  void refuse(SourceLocation location, StringRef message) const {
    DiagnosticsEngine &diagnostics = source_.preprocessor().getDiagnostics();
    diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << message;
  }

  void add(const Passage &passage) {
    for (const auto &[hash, next] : source_.transcript().embeds)
      if (passage.tokens.begin < next && next < passage.tokens.end)
        refuse(hash, "'#embed' in a coroutine cannot be lowered; define the array outside it");
    const FileID file = sources_.getFileID(passage.begin);
    if (file != sources_.getFileID(passage.end)) {
      refuse(passage.begin, "this coroutine ends in another file; put both its braces in one");
      return;
    }
    passages_[file].push_back(passage);
    headers_.absorb(file);
  }

  bool isInRuntime(SourceLocation location) const {
    const OptionalFileEntryRef file = sources_.getFileEntryRefForID(sources_.getFileID(location));
    return file && runtime_.embeds(*file);
  }

  void writePrelude() {
    const Prelude &prelude = preludes_.front();
    for (const StringRef name : prelude.hidden)
      writer_.directive(hideMacro(name));
    if (prelude.isStamped)
      writer_.directive("#define DECORO_FORMAT " + std::to_string(outputFormat) + "\n");
    for (const StringRef header : prelude.headers)
      writer_.directive(runtime_.include(header));
    for (const StringRef name : prelude.hidden)
      writer_.directive(restoreMacro(name));
    preludes_.erase(preludes_.begin());
    ++changes_;
  }

  void copyFile(FileID file) {
    const std::vector<Passage> passages = passages_.lookup(file);
    Reading reading{file, sources_.getBufferData(file), passages, 0, {}};
    if (reading.text.starts_with(byteOrderMark))
      reading.copied = byteOrderMark.size();
    const std::vector<Directive> directives = scanDirectives(source_.preprocessor(), file);
    for (const Directive &directive : directives) {
      printPassages(reading, directive.begin);
      if (directive.begin >= reading.copied || isCondition(directive))
        carryOver(reading, directive);
    }
    printPassages(reading, static_cast<unsigned>(reading.text.size()));
    copyTo(reading, static_cast<unsigned>(reading.text.size()));
    // A splice at the very end would swallow the line after it.
    writer_.endLine(endsInSplice(reading.text) ? 1 : 0);
  }

  /// Compilers warn less of a header than of a main file, and the copy must draw no more.
  void copyHeader(FileID file) {
    const Copy outer = copy_;
    const bool isSystem = sources_.isInSystemHeader(sources_.getLocForEndOfFile(file));
    copy_ = std::max(outer, isSystem ? Copy::SystemHeader : Copy::Header);
    if (copy_ != outer)
      writer_.directive(
          runtime_.include(isSystem ? "decoro/system_begin.h" : "decoro/header_begin.h"));
    copyFile(file);
    if (copy_ != outer)
      writer_.directive(runtime_.include("decoro/header_end.h"));
    copy_ = outer;
  }

  void printPassages(Reading &reading, unsigned until) {
    while (!preludes_.empty() && sources_.getFileID(preludes_.front().before) == reading.file &&
           sources_.getFileOffset(preludes_.front().before) <= until) {
      copyTo(reading, sources_.getFileOffset(preludes_.front().before));
      writePrelude();
    }
    while (!reading.passages.empty() &&
           sources_.getFileOffset(reading.passages.front().begin) <= until) {
      const Passage &passage = takeFirst(reading.passages);
      copyTo(reading, sources_.getFileOffset(passage.begin));
      printer_.print(passage);
      reading.copied = sources_.getFileOffset(passage.end);
      ++changes_;
    }
  }

  void copyTo(Reading &reading, unsigned end) {
    if (end <= reading.copied)
      return;
    writer_.verbatim(reading.text.slice(reading.copied, end),
                     sources_.getComposedLoc(reading.file, reading.copied));
    reading.copied = end;
  }

  /// Writes `text` in place of `part`, which lies within one line.
  void replace(Reading &reading, StringRef part, StringRef text) {
    const auto begin = static_cast<unsigned>(part.begin() - reading.text.begin());
    copyTo(reading, begin);
    writer_.patch(text, sources_.getComposedLoc(reading.file, begin));
    reading.copied = begin + static_cast<unsigned>(part.size());
  }

  /// Keeps the directive as a comment.
  void disable(Reading &reading, const Directive &directive) {
    const StringRef text = reading.text.slice(directive.begin, directive.end);
    const StringRef firstLine = text.take_front(text.find_first_of(lineBreaks));
    replace(reading, text, "// " + firstLine.rtrim("\\ \t").str());
    reading.copied = directive.nextLine;
    writer_.endLine();
  }

  static bool isCondition(const Directive &directive) {
    return directive.kind == Directive::Kind::If || directive.kind == Directive::Kind::Else ||
           directive.kind == Directive::Kind::EndIf;
  }

  void carryOver(Reading &reading, const Directive &directive) {
    const StringRef whole = reading.text.slice(directive.begin, directive.end);
    switch (directive.kind) {
    case Directive::Kind::If:
      writeCheck(reading, directive);
      reading.conditionals.push_back(changes_);
      break;
    case Directive::Kind::Else:
    case Directive::Kind::EndIf:
      endBranch(reading, directive);
      break;
    case Directive::Kind::Include:
    case Directive::Kind::IncludeNext:
      include(reading, directive);
      break;
    case Directive::Kind::HasInclude:
    case Directive::Kind::HasIncludeNext:
      if (const auto text = respellHasInclude(directive, reading.file, headers_, runtime_))
        replace(reading, whole, *text);
      break;
    case Directive::Kind::Embed:
      if (const std::optional<std::string> name = headers_.rename(directive, reading.file))
        replace(reading, directive.operand, *name);
      break;
    case Directive::Kind::HeaderPragma:
      if (reading.file != sources_.getMainFileID())
        disable(reading, directive);
      break;
    }
  }

  /// Puts the check of a conditional that stays, if it has one, above it.
  void writeCheck(Reading &reading, const Directive &directive) {
    const SourceRange line(sources_.getComposedLoc(reading.file, directive.begin),
                           sources_.getComposedLoc(reading.file, directive.end));
    const auto found = checkedAt_.lower_bound(line.getBegin());
    if (found == checkedAt_.end() || found->first > line.getEnd() ||
        directive.begin < reading.copied)
      return;
    copyTo(reading, directive.begin);
    writer_.directive(found->second);
    ++changes_;
  }

  /// A compiler that skips a branch also skips the `#line`s that make up for the lines we added.
  void endBranch(Reading &reading, const Directive &directive) {
    if (reading.conditionals.empty())
      return;
    const bool hasChanges = reading.conditionals.back() != changes_;
    if (directive.kind == Directive::Kind::EndIf)
      reading.conditionals.pop_back();
    if (hasChanges && directive.nextLine > reading.copied) {
      copyTo(reading, directive.nextLine);
      writer_.forgetPosition();
    }
  }

  void include(Reading &reading, const Directive &directive) {
    const Inclusion *inclusion =
        headers_.inclusionAt(sources_.getComposedLoc(reading.file, directive.begin));
    const OptionalFileEntryRef target = headers_.find(directive, reading.file);
    if (inclusion && headers_.isAbsorbed(inclusion->file)) {
      disable(reading, directive);
      copyHeader(inclusion->file);
      ++changes_;
    } else if (target && runtime_.embeds(*target) && !headers_.isAbsorbed(*target)) {
      disable(reading, directive);
      if (inclusion)
        writer_.directive(runtime_.embed(*target));
      ++changes_;
    } else if (inclusion ? inclusion->file.isInvalid() && headers_.isAbsorbed(*target)
                         : target && wasCopiedForGood(*target)) {
      disable(reading, directive);
    } else if (const std::optional<std::string> name = headers_.rename(directive, reading.file)) {
      replace(reading, reading.text.slice(directive.begin, directive.end), "#include " + *name);
    }
  }

  /// Whether `file` is in the output, and reading it again should have no effect.
  bool wasCopiedForGood(FileEntryRef file) const {
    return headers_.isAbsorbed(file) &&
           source_.preprocessor().getHeaderSearchInfo().getFileInfo(file).isPragmaOnce;
  }

  const Source &source_;
  const SourceManager &sources_;
  Writer &writer_;
  Headers headers_;
  Runtime runtime_;
  Checks checks_;
  Printer printer_;
  std::map<SourceLocation, StringRef> checkedAt_;
  std::vector<Prelude> preludes_; ///< Those still to come.
  llvm::DenseMap<FileID, std::vector<Passage>> passages_;
  unsigned changes_ = 0; ///< How often the output has gained or lost lines.
  Copy copy_ = Copy::MainFile;
};

Assembly unchanged(const SourceManager &sources) {
  const FileID main = sources.getMainFileID();
  const std::string name = sources.getBufferName(sources.getLocForStartOfFile(main)).str();
  StringRef text = sources.getBufferData(main);
  Assembly assembly{text.str(), /*changed=*/false, {}, {}};
  for (unsigned line = 1; !takeLine(text).empty(); ++line)
    assembly.lines.push_back({name, line, {}});
  return assembly;
}

} // namespace

Assembly assemble(const Source &source, const Edits &edits, const Outline &outline,
                  const Options &options, const std::string &outputPath,
                  ArrayRef<std::string> runtimeHeaders) {
  const SourceManager &sources = source.preprocessor().getSourceManager();
  const bool includesRuntime =
      llvm::any_of(source.transcript().inclusions, [&](const Inclusion &inclusion) {
        return Runtime(source, options).embeds(inclusion.entry) &&
               sources.getFileEntryRefForID(sources.getFileID(inclusion.hash));
      });
  if (edits.empty() && !includesRuntime) {
    warnOfSkippedCoroutines(source, {}, options);
    return unchanged(sources);
  }

  Writer writer(sources, options);
  const Reliance reliance = relianceOf(source, edits, outline, options);
  warnOfSkippedCoroutines(source, reliance, options);
  Assembler assembler(source, edits, reliance, options, outputPath, writer);
  std::vector<std::string> absorbed = assembler.run(reliance.switches, runtimeHeaders);
  Writer::Result result = writer.finish();
  return {std::move(result.text), /*changed=*/true, std::move(result.lines), std::move(absorbed),
          assembler.copiedHeaders()};
}

} // namespace decoro
