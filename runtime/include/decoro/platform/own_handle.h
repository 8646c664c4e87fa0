//===- decoro/platform/own_handle.h - Makes way for a library's std::coroutine_handle ---------===//
//
// A program may define std::coroutine_handle and its companions itself, and never include
// <coroutine>. The runtime then follows those definitions and uses them. This header comes before
// them: it takes from <coroutine> the built-ins that they may call, and leaves the names free.
//
//===------------------------------------------------------------------------------------------===//

#define coroutine_handle decoro_unused_handle
#define coroutine_traits decoro_unused_traits
#define noop_coroutine decoro_unused_noop
#define noop_coroutine_handle decoro_unused_noop_handle
#define noop_coroutine_promise decoro_unused_noop_promise
#define suspend_always decoro_unused_suspend_always
#define suspend_never decoro_unused_suspend_never
#include <coroutine>
#undef coroutine_handle
#undef coroutine_traits
#undef noop_coroutine
#undef noop_coroutine_handle
#undef noop_coroutine_promise
#undef suspend_always
#undef suspend_never
