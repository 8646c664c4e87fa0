//===- Objects.h - Local objects that move into slots ---------------------===//
#ifndef DECORO_LOWER_STATEMENTS_OBJECTS_H
#define DECORO_LOWER_STATEMENTS_OBJECTS_H

#include "lower/statements/Initializer.h"
#include "spell/Declarator.h"

namespace decoro {

struct Object;

class Objects : public Walk {
public:
  explicit Objects(const Walk &walk) : Walk(walk) {}

  void declareObject(const Variable &variable, const Declarator &declarator,
                     const Initializer &initializer);
  /// Reserves a name at the top of the body. Returns false if something has it already.
  bool takeNameAtTop(llvm::StringRef name) { return hoisted_.try_emplace(name).second; }

private:
  Slot slotFor(const Object &object) const;
  void declareTwin(Object &object);
  void place(Object &object, Lifetime lifetime);
  bool placeAtTop(Object &object);
  void deduce(Object &object, const Value &initial);
  bool buildInSlot(Object &object);
  void own(const Object &object);
  void bindName(const Object &object);

  /// Variables of one name share its binding at the top if they agree in all this.
  struct Form {
    Code type, alignment;
    bool onStack = false, isLocal = false, hasInitializer = false;

    bool operator==(const Form &) const = default;
  };
  struct Hoisted {
    Form form;
    std::optional<SlotRef> slot;
  };
  llvm::StringMap<Hoisted> hoisted_;
};

} // namespace decoro

#endif
