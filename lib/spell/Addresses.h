//===- Addresses.h - Writing the address of the function that a call chose ===//
//
//   send(text)        &net::send
//   socket.put(text)  static_cast<Task (Socket::*)(std::string)>(&Socket::put)    if overloaded
//
// One text has to serve every instantiation. A type that cannot be spelled is taken from the
// argument that has it. Constructors and hidden friends have no address that can be written.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_SPELL_ADDRESSES_H
#define DECORO_SPELL_ADDRESSES_H

#include "spell/Site.h"

namespace decoro {

class Address {
public:
  enum class Form : std::uint8_t { Function, Member, Pointer, MemberPointer };

  /// `isPack` has an entry for each written argument, and says whether it is a pack expansion.
  static std::optional<Address> of(llvm::ArrayRef<Use> calls, llvm::ArrayRef<bool> isPack,
                                   const Site &site);

  /// For a Function or a Member. Each argument is given without its `...`.
  Code write(const Code &object, llvm::ArrayRef<Code> arguments, bool withNoexcept = false) const;
  /// With the function's very type. GCC 8 takes no converted pointer as a template's argument.
  Code writeConstant(bool isNoexcept) const { return write({}, {}, isNoexcept); }

  /// Whether write() needs no arguments, and gives what can be a template's argument.
  bool isConstant() const {
    return (form == Form::Function || form == Form::Member) && !readsObject() &&
           !(isOverloaded_ && isInherited_) &&
           llvm::all_of(parameters_, [](const Parameter &each) { return each.suffix.empty(); });
  }

  Form form = Form::Function;
  /// Whether write() takes a type from the object, or from an argument. No lambda may be in those.
  bool readsObject() const { return form == Form::Member && !owner_; }
  bool readsArgument(std::size_t index) const {
    return index < parameters_.size() && !parameters_[index].suffix.empty();
  }

private:
  /// `prefix argument suffix`, or just `prefix`.
  struct Parameter {
    Code prefix, suffix;
    bool isPack = false;
  };
  friend class AddressFinder;

  /// With its template arguments. A member's lacks its class.
  Code name_;
  std::optional<Code> owner_, result_;
  bool isOverloaded_ = false, isInherited_ = false;
  std::vector<Parameter> parameters_;
  std::string qualifiers_;
};

} // namespace decoro

#endif
