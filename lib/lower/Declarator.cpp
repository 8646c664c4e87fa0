//===- Declarator.cpp - The parts of a variable's declaration, as tokens --===//

#include "lower/Declarator.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {
namespace {

/// The declarator without its initialiser: the name, and every operator round it.
TokenRange extentOf(const VarDecl &variable, TokenRange name, const Context &context) {
  TokenRange extent = name;
  for (TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc(); type;
       type = type.getNextTypeLoc()) {
    if (!type.getAs<PointerTypeLoc>() && !type.getAs<ReferenceTypeLoc>() &&
        !type.getAs<MemberPointerTypeLoc>() && !type.getAs<ParenTypeLoc>() &&
        !type.getAs<ArrayTypeLoc>() && !type.getAs<FunctionTypeLoc>())
      continue;
    if (type.getLocalSourceRange().isInvalid())
      continue;
    const TokenRange part = context.source.rangeOf(type.getLocalSourceRange());
    if (!type.getAs<FunctionTypeLoc>())
      extent.begin = std::min(extent.begin, part.begin);
    extent.end = std::max(extent.end, part.end);
  }
  return extent;
}

/// The end of an attribute or `alignas` that starts at `token`, or else `token`.
TokenIndex skipAttribute(TokenIndex token, const Context &context) {
  const tok::TokenKind kind = context.source.kind(token);
  if (kind == tok::kw_alignas || kind == tok::kw___attribute)
    return context.syntax.partnerOf(token + 1) + 1;
  if (kind == tok::l_square && context.source.kind(token + 1) == tok::l_square)
    return context.syntax.partnerOf(token) + 1;
  return token;
}

/// Whether the attribute makes another type of the one that it stands beside.
bool makesType(TokenRange attribute, const Context &context) {
  return llvm::any_of(llvm::seq(attribute.begin, attribute.end), [&](TokenIndex token) {
    return context.source.kind(token + 1) == tok::l_paren &&
           llvm::is_contained<StringRef>(
               {"vector_size", "ext_vector_type", "neon_vector_type", "mode"},
               context.source.name(token).trim('_'));
  });
}

/// The tokens of `range` that are part of the type.
Code typeSpecifiers(TokenRange range, const Context &context) {
  Code code;
  const auto append = [&code](const Code &more) {
    code += code.empty() || more.empty() ? more : " " + more;
  };
  TokenIndex kept = range.begin;
  for (TokenIndex token = range.begin; token < range.end;) {
    const tok::TokenKind kind = context.source.kind(token);
    TokenIndex next = skipAttribute(token, context);
    if (llvm::is_contained({tok::kw_static, tok::kw_constexpr, tok::kw_register, tok::kw_this,
                            tok::kw___extension__, tok::kw_thread_local, tok::kw_constinit},
                           kind))
      next = token + 1;
    if (next == token) {
      token = kind == tok::l_brace || kind == tok::l_paren ? context.syntax.partnerOf(token)
                                                           : token + 1;
      continue;
    }
    // An attribute after `struct` belongs to the class.
    if (token == range.begin || !llvm::is_contained({tok::kw_struct, tok::kw_class, tok::kw_union},
                                                    context.source.kind(token - 1))) {
      append(TokenRange{kept, token});
      kept = next;
    }
    token = next;
  }
  append(TokenRange{kept, range.end});
  return code;
}

void findInitializer(const VarDecl &variable, TokenIndex token, Declarator &declarator,
                     const Context &context) {
  if (isa<ParmVarDecl>(variable) || variable.isCXXForRangeDecl() || !variable.getInit())
    return;
  const tok::TokenKind kind = context.source.kind(token);
  if (kind == tok::equal) {
    declarator.form = Declarator::Form::Copy;
    declarator.initializer = {token + 1, context.rangeOf(operandAt(variable.getInit()).core).end};
  } else if (kind == tok::l_paren || kind == tok::l_brace) {
    declarator.form =
        kind == tok::l_paren ? Declarator::Form::Parentheses : Declarator::Form::Braces;
    declarator.initializer = {token, context.syntax.partnerOf(token) + 1};
  }
}

} // namespace

Code Declarator::type(const std::string &declared) const {
  const bool spaced = !before.empty() || !declared.empty();
  return specifiers + (spaced ? " " : "") + before +
         (before.empty() || declared.empty() ? "" : " ") + declared + after;
}

Code Declarator::with(const Code &value) const {
  return head + (form == Form::Copy ? " = " : "") + value + ";";
}

std::vector<Declarator> declaratorsOf(ArrayRef<const VarDecl *> variables, TokenIndex begin,
                                      const Context &context) {
  std::vector<Declarator> declarators;
  TokenRange specifiers{begin, begin};
  for (const VarDecl *variable : variables) {
    Declarator &declarator = declarators.emplace_back();
    TokenRange &name = declarator.name;
    name.begin = context.indexOf(variable->getLocation());
    name.end = name.begin + (variable->getIdentifier() ? 1 : 0);
    if (isa<DecompositionDecl>(variable))
      name.end = context.syntax.partnerOf(name.begin) + 1;
    const TokenRange extent = extentOf(*variable, name, context);
    if (variable == variables.front())
      specifiers.end = extent.begin;

    TokenRange gap = name;
    while (gap.begin > extent.begin && context.source.kind(gap.begin - 1) == tok::l_paren &&
           context.source.kind(gap.end) == tok::r_paren)
      gap = {gap.begin - 1, gap.end + 1};
    declarator.specifiers = typeSpecifiers(specifiers, context);
    declarator.before = TokenRange{extent.begin, gap.begin};
    declarator.after = TokenRange{gap.end, extent.end};

    TokenIndex end = extent.end;
    while (skipAttribute(end, context) != end)
      end = skipAttribute(end, context);
    for (const TokenRange part : {specifiers, TokenRange{extent.end, end}})
      for (TokenIndex token = part.begin; token < part.end; ++token)
        if (context.source.kind(token) == tok::l_brace)
          token = context.syntax.partnerOf(token);
        else if (const TokenRange attribute{token, skipAttribute(token, context)};
                 makesType(attribute, context))
          declarator.specifiers += " " + Code(attribute);
    declarator.head = variable == variables.front()
                          ? Code(TokenRange{begin, end})
                          : Code(specifiers) + " " + TokenRange{extent.begin, end};
    findInitializer(*variable, end, declarator, context);
  }
  return declarators;
}

} // namespace decoro
