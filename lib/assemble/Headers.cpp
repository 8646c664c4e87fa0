//===- Headers.cpp - Which headers are copied into the output, and how to name the others -----===//
#include "assemble/Headers.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <set>

using namespace clang;
namespace path = llvm::sys::path;

namespace decoro {
namespace {

bool looksOnward(const Directive &directive) {
  return directive.kind == Directive::Kind::IncludeNext ||
         directive.kind == Directive::Kind::HasIncludeNext;
}

} // namespace

Headers::Headers(const Source &source, const std::string &outputPath)
    : preprocessor_(source.preprocessor()), sources_(preprocessor_.getSourceManager()),
      outputPath_(outputPath) {
  for (const Inclusion &inclusion : source.transcript().inclusions) {
    byHash_[inclusion.hash] = &inclusion;
    byIncluder_[sources_.getFileID(inclusion.hash)].push_back(&inclusion);
    byEntry_[inclusion.entry].push_back(&inclusion);
  }
}

void Headers::absorb(FileID file) {
  for (SmallVector<FileID> pending{file}; !pending.empty();) {
    file = pending.pop_back_val();
    const FileEntry *entry = sources_.getFileEntryForID(file);
    if (!entry || !absorbed_.insert(file).second)
      continue;
    absorbedEntries_.insert(entry);
    // An include that was spared would read the original, now that the compiler has not met it.
    for (const Inclusion *inclusion : byEntry_.lookup(entry))
      if (inclusion->file == file || inclusion->file.isInvalid())
        pending.push_back(sources_.getFileID(inclusion->hash));
    // A file that we name by its path has no place in the search order for its own `#include_next`.
    for (const Inclusion *inclusion : byIncluder_.lookup(file))
      if (inclusion->isNext && inclusion->file.isValid() &&
          llvm::any_of(byIncluder_.lookup(inclusion->file), std::mem_fn(&Inclusion::isNext)))
        pending.push_back(inclusion->file);
  }
}

std::vector<std::string> Headers::absorbedHeaders() const {
  std::vector<std::string> paths;
  for (const FileID file : std::set(absorbed_.begin(), absorbed_.end()))
    if (file != sources_.getMainFileID())
      paths.push_back(sources_.getFileEntryRefForID(file)->getName().str());
  return paths;
}

std::vector<const Inclusion *> Headers::absorbForcedIncludes() {
  std::vector<const Inclusion *> flags = byIncluder_.lookup(preprocessor_.getPredefinesFileID());
  flags.erase(flags.begin(),
              llvm::find_if(flags, [&](const Inclusion *flag) { return isAbsorbed(flag->file); }));
  for (const Inclusion *flag : flags)
    absorb(flag->file);
  return flags;
}

const Inclusion *Headers::inclusionOf(const Directive &directive, FileID file) const {
  return inclusionAt(sources_.getComposedLoc(file, directive.begin));
}

OptionalFileEntryRef Headers::findIn(StringRef folder, StringRef name) const {
  SmallString<256> candidate(path::is_absolute(name) ? "" : folder);
  path::append(candidate, name);
  return sources_.getFileManager().getOptionalFileRef(candidate);
}

OptionalFileEntryRef Headers::find(const Directive &directive, FileID file) const {
  if (const Inclusion *inclusion = inclusionOf(directive, file))
    return inclusion->entry;
  const bool isQuoted = directive.operand.starts_with("\"");
  if (!isQuoted && !directive.operand.starts_with("<"))
    return std::nullopt;
  const StringRef name = directive.operand.drop_front().drop_back();
  const FileEntryRef includer = *sources_.getFileEntryRefForID(file);
  if (isQuoted && !looksOnward(directive))
    if (const OptionalFileEntryRef beside = findIn(includer.getDir().getName(), name))
      return beside;

  const HeaderSearch &search = preprocessor_.getHeaderSearchInfo();
  auto folder =
      isQuoted || looksOnward(directive) ? search.search_dir_begin() : search.angled_dir_begin();
  if (looksOnward(directive))
    for (const Inclusion *inclusion : byEntry_.lookup(includer))
      for (auto at = folder; inclusion->file == file && at != search.search_dir_end(); ++at)
        if (at->getName() == inclusion->searchPath)
          folder = std::next(at);
  for (; folder != search.search_dir_end(); ++folder)
    if (const OptionalFileEntryRef found = findIn(folder->getName(), name))
      return found;
  return std::nullopt;
}

std::optional<std::string> Headers::rename(const Directive &directive, FileID file) const {
  const Inclusion *inclusion = inclusionOf(directive, file);
  const StringRef written = inclusion ? StringRef(inclusion->name) : directive.operand;
  if (!looksOnward(directive) && !written.starts_with("\""))
    return std::nullopt;
  const OptionalFileEntryRef target = find(directive, file);
  if (!target)
    return std::nullopt;

  if (!looksOnward(directive)) {
    // A quoted name is first looked for beside the file that holds it, which is now the output.
    const StringRef name = written.drop_front().drop_back();
    const StringRef folder = sources_.getFileEntryRefForID(file)->getDir().getName();
    const OptionalFileEntryRef besideOutput = findIn(path::parent_path(outputPath_), name);
    if (besideOutput ? *besideOutput == *target : !findIn(folder, name))
      return std::nullopt;
  }
  return pathFromOutput(*target);
}

/// Relative where the user's paths are, so that the output does not depend on where the tree is.
std::string Headers::pathFromOutput(FileEntryRef file) const {
  SmallString<256> name = file.getName();
  const bool isRelative = path::is_relative(name) && !outputPath_.empty() &&
                          path::is_relative(outputPath_) && !name.str().contains('"');
  sources_.getFileManager().makeAbsolutePath(name);
  path::remove_dots(name);
  if (isRelative) {
    std::error_code error;
    const std::filesystem::path output = std::filesystem::absolute(outputPath_, error);
    const std::filesystem::path folder =
        std::filesystem::relative(path::parent_path(name).str(), output.parent_path(), error);
    if (!error)
      return '"' + (folder / path::filename(name).str()).lexically_normal().string() + '"';
  }
  // A header name has no escapes.
  return (name.str().contains('"') ? "<" + name + ">" : "\"" + name + "\"").str();
}

} // namespace decoro
