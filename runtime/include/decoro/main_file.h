//===- decoro/main_file.h - Lets other text stand for the main file -------===//
//
// GCC warns of a member whose type is in an unnamed namespace, except in the main file. It knows
// that file by name, so to it a source that a `#line` or an `#include` names is a header.
//
//===----------------------------------------------------------------------===//

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif
