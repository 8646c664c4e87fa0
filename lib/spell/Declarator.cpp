//===- Declarator.cpp - The parts of a variable's declaration, as tokens --===//

#include "spell/Declarator.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace decoro {
namespace {

/// The declarator without its initialiser: the name, and every operator round it.
TokenRange rangeOfDeclarator(const VarDecl &variable, TokenRange name, const Site &site) {
  TokenRange whole = name;
  for (TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc(); type;
       type = type.getNextTypeLoc()) {
    if (!type.getAs<PointerTypeLoc>() && !type.getAs<ReferenceTypeLoc>() &&
        !type.getAs<MemberPointerTypeLoc>() && !type.getAs<ParenTypeLoc>() &&
        !type.getAs<ArrayTypeLoc>() && !type.getAs<FunctionTypeLoc>())
      continue;
    if (type.getLocalSourceRange().isInvalid())
      continue;
    const TokenRange part = site.source.rangeOf(type.getLocalSourceRange());
    if (!type.getAs<FunctionTypeLoc>())
      whole.begin = std::min(whole.begin, part.begin);
    whole.end = std::max(whole.end, part.end);
  }
  return whole;
}

/// The end of an attribute or `alignas` that starts at `token`, or else `token`.
TokenIndex skipAttribute(TokenIndex token, const Site &site) {
  const tok::TokenKind kind = site.source.kind(token);
  if (kind == tok::kw_alignas || kind == tok::kw___attribute)
    return site.syntax.partnerOf(token + 1) + 1;
  if (kind == tok::l_square && site.source.kind(token + 1) == tok::l_square)
    return site.syntax.partnerOf(token) + 1;
  return token;
}

/// Whether the attribute makes another type of the one that it stands beside.
bool makesType(TokenRange attribute, const Site &site) {
  return llvm::any_of(llvm::seq(attribute.begin, attribute.end), [&](TokenIndex token) {
    return site.source.kind(token + 1) == tok::l_paren &&
           llvm::is_contained<StringRef>(
               {"vector_size", "ext_vector_type", "neon_vector_type", "mode"},
               site.source.name(token).trim('_'));
  });
}

/// The tokens of `range` that are part of the type.
Code typeSpecifiers(TokenRange range, const Site &site) {
  Code code;
  const auto append = [&code](const Code &more) {
    code += code.empty() || more.empty() ? more : " " + more;
  };
  TokenIndex kept = range.begin;
  for (TokenIndex token = range.begin; token < range.end;) {
    const tok::TokenKind kind = site.source.kind(token);
    TokenIndex next = skipAttribute(token, site);
    if (llvm::is_contained({tok::kw_static, tok::kw_constexpr, tok::kw_register, tok::kw_this,
                            tok::kw___extension__, tok::kw_thread_local, tok::kw_constinit},
                           kind))
      next = token + 1;
    if (next == token) {
      token =
          kind == tok::l_brace || kind == tok::l_paren ? site.syntax.partnerOf(token) : token + 1;
      continue;
    }
    // An attribute after `struct` belongs to the class.
    if (token == range.begin || !llvm::is_contained({tok::kw_struct, tok::kw_class, tok::kw_union},
                                                    site.source.kind(token - 1))) {
      append(TokenRange{kept, token});
      kept = next;
    }
    token = next;
  }
  append(TokenRange{kept, range.end});
  return code;
}

void findInitializer(const VarDecl &variable, TokenIndex token, Declarator &declarator,
                     const Site &site) {
  if (isa<ParmVarDecl>(variable) || variable.isCXXForRangeDecl() || !variable.getInit())
    return;
  const tok::TokenKind kind = site.source.kind(token);
  if (kind == tok::equal) {
    declarator.form = Declarator::Form::Copy;
    declarator.initializer = {token + 1, site.rangeOf(operandAt(variable.getInit()).core).end};
  } else if (kind == tok::l_paren || kind == tok::l_brace) {
    declarator.form =
        kind == tok::l_paren ? Declarator::Form::Parentheses : Declarator::Form::Braces;
    declarator.initializer = {token, site.syntax.partnerOf(token) + 1};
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
                                      const Site &site) {
  std::vector<Declarator> declarators;
  TokenRange specifiers{begin, begin};
  for (const VarDecl *variable : variables) {
    Declarator &declarator = declarators.emplace_back();
    TokenRange &name = declarator.name;
    name.begin = site.indexOf(variable->getLocation());
    name.end = name.begin + (variable->getIdentifier() ? 1 : 0);
    if (isa<DecompositionDecl>(variable))
      name.end = site.syntax.partnerOf(name.begin) + 1;
    const TokenRange whole = rangeOfDeclarator(*variable, name, site);
    if (variable == variables.front())
      specifiers.end = whole.begin;

    TokenRange gap = name;
    while (gap.begin > whole.begin && site.source.kind(gap.begin - 1) == tok::l_paren &&
           site.source.kind(gap.end) == tok::r_paren)
      gap = {gap.begin - 1, gap.end + 1};
    declarator.specifiers = typeSpecifiers(specifiers, site);
    declarator.before = TokenRange{whole.begin, gap.begin};
    declarator.after = TokenRange{gap.end, whole.end};

    TokenIndex end = whole.end;
    while (skipAttribute(end, site) != end)
      end = skipAttribute(end, site);
    for (const TokenRange part : {specifiers, TokenRange{whole.end, end}})
      for (TokenIndex token = part.begin; token < part.end; ++token)
        if (site.source.kind(token) == tok::l_brace)
          token = site.syntax.partnerOf(token);
        else if (const TokenRange attribute{token, skipAttribute(token, site)};
                 makesType(attribute, site))
          declarator.specifiers += " " + Code(attribute);
    declarator.head = variable == variables.front()
                          ? Code(TokenRange{begin, end})
                          : Code(specifiers) + " " + TokenRange{whole.begin, end};
    findInitializer(*variable, end, declarator, site);
  }
  return declarators;
}

} // namespace decoro
