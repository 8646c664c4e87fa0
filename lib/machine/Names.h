//===- Names.h - Names that no resume has to stop for ---------------------===//
//
// No jump may pass the declaration of a reference. So a Bind with a label in its scope is taken
// out, and each use of its names is served in one of three ways:
//
//   const auto &url = *it;    f.url.bind(*it);
//   log(url);                 log(*f.url);                               a stand-in
//   CHECK(url != "");         { const auto &url = *f.url; CHECK(...); }  bound for one step
//   co_await pause;           ...
//   send(url);                const auto &url = *f.url; send(url);       bound after the last label
//
// A macro, a lambda and `decltype` need the name itself. If one of those is in the head of a
// statement that has a label inside, the Bind stays, and each resume stops for it.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_MACHINE_NAMES_H
#define DECORO_MACHINE_NAMES_H

#include "machine/Machine.h"

namespace decoro {

/// `coroutine` is the machine itself, unless that is an element's. Adds the stand-ins to `edits`.
void placeNames(Machine &machine, const Machine &coroutine, Edits &edits);

} // namespace decoro

#endif
