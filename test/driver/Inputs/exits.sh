# shellcheck shell=bash
# exits.sh <status> <command>...: fails unless the command exits with that status. All that the
# command prints goes to standard output.
"${@:2}" 2>&1
status=$?
[[ $status == "$1" ]] || { echo "exit status $status, expected $1" >&2 && false; }
