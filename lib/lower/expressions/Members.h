//===- Members.h - Aggregates that are built member by member -------------===//
#ifndef DECORO_LOWER_EXPRESSIONS_MEMBERS_H
#define DECORO_LOWER_EXPRESSIONS_MEMBERS_H

#include "lower/Walk.h"
#include "lower/keep/Storage.h"
#include "spell/Lists.h"

namespace decoro {

class Members : public Walk {
public:
  explicit Members(const Walk &walk) : Walk(walk) {}

  Value keepMemberwise(const clang::Expr *core, const SlotRequest &request, bool split);
  Value storeMemberwise(const clang::Expr *core, const Storage &storage, const SlotRequest &request,
                        bool split);
  /// `whole` is a pointer to the storage, or a slot.
  void buildMemberwise(const clang::Expr *core, const Code &whole, bool split);

private:
  void buildElements(const clang::Expr *core, const Code &array, bool split);
  /// `name` is the member as a slot.
  void buildMember(const Code &name, const Operand &written, const clang::Expr *list, bool split);
  void initializeMember(const Code &name, const Code &value, bool isArray);
  /// The guard is dismissed once the whole is complete, or else when `incomplete` is cleared.
  SlotRef guardMember(const Code &member, TokenRange origin,
                      std::optional<SlotRef> incomplete = {});
  void dismissMembers(llvm::ArrayRef<SlotRef> guards);
};

} // namespace decoro

#endif
