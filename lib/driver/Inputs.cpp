#include "driver/Inputs.h"

#include "llvm/ADT/StringExtras.h"

#include <iconv.h>

namespace decoro {
namespace {

namespace vfs = llvm::vfs;

/// Empty for UTF-8.
std::string charsetOf(const Command &command) {
  const Argument *flag = command.find("-finput-charset=");
  const bool isUtf8 =
      !flag || llvm::is_contained({"utf-8", "utf8"}, llvm::StringRef(flag->value).lower());
  return isUtf8 ? "" : flag->value;
}

/// LLVM's own converter knows these character sets only in some builds of LLVM.
llvm::ErrorOr<std::string> convert(llvm::StringRef text, const std::string &from,
                                   const std::string &to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return llvm::errnoAsErrorCode();
  constexpr std::size_t mostBytesForOne = 4;
  std::string result(mostBytesForOne * (text.size() + 1), '\0');
  char *in = const_cast<char *>(text.data());
  char *out = result.data();
  std::size_t inLeft = text.size();
  std::size_t outLeft = result.size();
  const std::size_t status = iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  if (status == static_cast<std::size_t>(-1))
    return std::errc::illegal_byte_sequence;
  result.resize(result.size() - outLeft);
  return result;
}

llvm::Error unconvertible(const std::string &charset) {
  return llvm::createStringError("cannot convert between UTF-8 and -finput-charset=" + charset);
}

class TextFile : public vfs::File {
public:
  TextFile(const vfs::Status &status, std::string text)
      : status_(vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  std::string text_;
};

class Inputs : public vfs::ProxyFileSystem {
public:
  Inputs(const Job &job, decoro::FileSystem files)
      : ProxyFileSystem(std::move(files)), job_(job), charset_(charsetOf(job.command)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    llvm::ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
    if (!isReplaced(path) && (charset_.empty() || !real || !real->isRegularFile()))
      return real;
    auto file = openFileForRead(path);
    return file ? (*file)->status() : file.getError();
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    if (isReplaced(path))
      return converted(vfs::Status(path, inputId_, {}, 0, 0, 0,
                                   llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read),
                       *job_.text);
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file || charset_.empty())
      return file;
    const llvm::ErrorOr<vfs::Status> status = (*file)->status();
    if (!status || !status->isRegularFile())
      return file;
    const auto bytes = (*file)->getBuffer(path);
    return bytes ? converted(*status, (*bytes)->getBuffer()) : bytes.getError();
  }

#if LLVM_VERSION_MAJOR >= 22
  // #embed reads bytes.
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForReadBinary(const llvm::Twine &path) override {
    return ProxyFileSystem::openFileForRead(path);
  }
#endif

private:
  bool isReplaced(const llvm::Twine &path) const { return job_.text && path.str() == job_.input; }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> converted(const vfs::Status &status,
                                                      llvm::StringRef bytes) const {
    llvm::ErrorOr<std::string> text =
        charset_.empty() ? bytes.str() : convert(bytes, charset_, "UTF-8");
    if (!text)
      return text.getError();
    return std::make_unique<TextFile>(status, std::move(*text));
  }

  const Job &job_;
  const std::string charset_;
  const llvm::sys::fs::UniqueID inputId_ = vfs::getNextVirtualUniqueID();
};

} // namespace

FileSystem inputsOf(const Job &job, FileSystem files) {
  return llvm::makeIntrusiveRefCnt<Inputs>(job, std::move(files));
}

llvm::Error checkCharset(const Command &command) { return inInputCharset(command, "").takeError(); }

llvm::Expected<std::string> inInputCharset(const Command &command, llvm::StringRef text) {
  const std::string charset = charsetOf(command);
  if (charset.empty())
    return text.str();
  llvm::ErrorOr<std::string> result = convert(text, "UTF-8", charset);
  if (!result)
    return unconvertible(charset);
  return std::move(*result);
}

} // namespace decoro
