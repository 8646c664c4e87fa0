# shellcheck shell=bash
# source enter.sh <scratch folder> <test file>
#
# Enters a new folder that holds generator.h, squares.cpp and the parts of the test file. Its name
# has a space, so that every test is also a test of such paths.
rm -rf "$1"
if grep -q '^//--- ' "$2"; then split-file "$2" "$1/my work"; fi
mkdir -p "$1/my work" && cd "$1/my work" && cp "${BASH_SOURCE[0]%/*}"/{generator.h,squares.cpp} .
