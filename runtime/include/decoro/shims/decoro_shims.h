//===- decoro_shims.h - What the shims need before any source -------------===//
//
// <decoro/config.h> includes this if its folder is on the include path. It has no guard, because
// <concepts> reads it again.
//
//===----------------------------------------------------------------------===//

// Before GCC 9, a concept is a variable and must have a type.
#if defined(__cpp_concepts) && !defined(__clang__) && __GNUC__ < 9
#define concept concept bool
#endif
