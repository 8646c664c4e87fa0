//===- Listing.h - The annotated output, in the user's format ---------------------------------===//
#ifndef DECORO_EXPLAIN_LISTING_H
#define DECORO_EXPLAIN_LISTING_H

#include "assemble/Assemble.h"
#include "machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace decoro::explain {

/// The output with the machines' bodies formatted by the .clang-format that applies to `input`.
llvm::Expected<std::string> formatListing(const Assembly &assembly,
                                          llvm::ArrayRef<Machine> machines, llvm::StringRef input);

} // namespace decoro::explain

#endif
