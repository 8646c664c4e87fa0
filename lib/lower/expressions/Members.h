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

  Value keepMemberwise(const clang::Expr *core, const SlotRequest &request);
  Value storeMemberwise(const clang::Expr *core, const Storage &storage,
                        const SlotRequest &request);
  /// `whole` is a pointer to the storage, or a slot.
  void buildMemberwise(const clang::Expr *core, const Code &whole);

private:
  void buildElements(const clang::Expr *core, const Code &array);
  /// `name` is the member as a slot.
  void buildMember(const Code &name, const Operand &written, const clang::Expr *list);
  void initializeMember(const Code &name, const Code &value, bool isArray);
  /// The guard is dismissed once the whole is complete. That of an array starts with no `member`.
  SlotRef guardMember(const Code &member, TokenRange origin);
  void guardElement(SlotRef guard, const Code &element);
  void dismissMembers(llvm::ArrayRef<SlotRef> guards);
};

} // namespace decoro

#endif
