//===- decoro/header_end.h - Closes the copy of a header ------------------===//

#pragma GCC diagnostic pop
