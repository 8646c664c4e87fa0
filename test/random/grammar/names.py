"""The names that random programs give to variables, labels, types, functions and macros."""

PLAIN_NAMES = ("a", "b", "c", "d", "i", "j", "k", "m", "n", "x", "y", "z")

# Names that appear in decoro's output, or in the runtime that it calls.
GENERATED_NAMES = (
    "awaiter",
    "awaiter_1",
    "awaiter_2",
    "decoro",
    "destroy",
    "detail",
    "f",
    "frame",
    "frame_1",
    "frame_2",
    "guard",
    "index_1",
    "label",
    "next",
    "parked",
    "promise",
    "promise_t",
    "resume",
    "resume_1",
    "resume_2",
    "resuming",
    "slot",
    "start",
    "std",
    "storage",
    "suspended",
    "table_1",
)

# GCC takes `x.name` for a use of the pack, if a pack of types has that name.
MEMBER_NAMES = {"destroy", "label", "promise", "resume", "storage"}
