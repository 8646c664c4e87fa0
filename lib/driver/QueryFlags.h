//===- QueryFlags.h - Which of a command's flags the compiler is asked with -------------------===//
//
// Only flags that are known to change an answer and to do nothing else. A command may come from a
// database in a checkout, and a plugin or a wrapper in it must not run just because decoro asks.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_DRIVER_QUERYFLAGS_H
#define DECORO_DRIVER_QUERYFLAGS_H

#include "driver/Command.h"

namespace decoro {

/// Whether `argument` tells the compiler where its own programs or settings are, as -B does. These
/// do change answers, so they are passed on, once Trust has admitted them.
bool choosesPrograms(const Argument &argument);

/// Those that choose the target, the system headers and the predefined macros.
Words languageFlags(const Command &command);
/// The user's own macros and headers: -D, -I and the like.
Words preprocessorFlags(const Command &command);

} // namespace decoro

#endif
