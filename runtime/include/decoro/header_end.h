//===- decoro/header_end.h - Closes the copy of a header ------------------===//

#pragma GCC diagnostic pop

// The copy may have held the include of the runtime, whose setting has just been undone.
#include <decoro/main_file.h>
