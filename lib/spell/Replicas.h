//===- Replicas.h - A constructor that takes its arguments as they lie ----===//
//
// A constructor has no address, so its class gets a *replica* of it, made of the same tokens:
//
//   Request(Body body) : size(body.size()) {}
//   template <class decoro_later>
//   Request(::decoro::replica<7, decoro_later>, Body &&body) : size(body.size()) {}
//
// It stands next to the original, and so has the same access and sees the same names. It is a
// template that only its tag can select, so a translation unit that lacks it has the same class.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_SPELL_REPLICAS_H
#define DECORO_SPELL_REPLICAS_H

#include "spell/Site.h"

namespace decoro {

struct Replica {
  /// They depend on the constructor alone, so every call of it asks for the same ones.
  Edits edits;
  /// The argument to put before the others.
  Code tag;
};

/// `calls` has the CXXConstructExpr of each instance. Empty unless one replica serves them all, and
/// is certain to do what the original does.
std::optional<Replica> replicaFor(llvm::ArrayRef<Use> calls, const Site &site);

} // namespace decoro

#endif
