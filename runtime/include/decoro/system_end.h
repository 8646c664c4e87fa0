//===- decoro/system_end.h - Closes what system_begin.h opened ------------===//

#pragma GCC diagnostic pop
