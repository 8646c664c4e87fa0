//===- Inputs.h - The bytes that the parse gets for each file ---------------------------------===//
//
// Clang reads only UTF-8. Under -finput-charset each file is converted for the parse, as GCC does
// it, and the output is converted back, because the headers that it includes are as they were.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_INPUTS_H
#define DECORO_DRIVER_INPUTS_H

#include "driver/Job.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace decoro {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// `files`, with the job's own text for its input, and all in UTF-8. The job must outlive it.
FileSystem inputsOf(const Job &job, FileSystem files);

/// An error if the command names a character set that cannot be converted.
llvm::Error checkCharset(const Command &command);
/// UTF-8 `text` in the character set that the command's compiler reads.
llvm::Expected<std::string> inInputCharset(const Command &command, llvm::StringRef text);

} // namespace decoro

#endif
