//===- decoro/header_begin.h - Opens the copy of a header -----------------===//
//
// A header may define what a file does not use. Clang warns of that in a main file only, which is
// where a lowered file holds its copy of the header.
//
//===----------------------------------------------------------------------===//

#pragma GCC diagnostic push
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#pragma clang diagnostic ignored "-Wunused-const-variable"
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang diagnostic ignored "-Wunused-macros"
#endif
