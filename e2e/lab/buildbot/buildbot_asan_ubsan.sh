#!/bin/bash
exec 2>&1
set -eux

step() { echo "@@@BUILD_STEP $1@@@"; }
failed() { echo @@@STEP_FAILURE@@@; }
ROOT=$PWD

step update
[ -d toy-project ] || git init -q -b main toy-project
git -C toy-project fetch -q "$BUILDBOT_REPOSITORY" +main:refs/remotes/origin/main
git -C toy-project checkout -q --detach "${BUILDBOT_REVISION/#main/origin/main}"

step "stage1/asan_ubsan build"
export ASAN_OPTIONS=detect_leaks=0
export UBSAN_OPTIONS=print_stacktrace=1
cmake -GNinja -B toy_build_asan_ubsan -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER=/usr/bin/clang++-19 \
  -DTOY_ENABLE_ASSERTIONS=ON -DTOY_USE_SANITIZER=address,undefined "$ROOT/toy-project/toy"
if ! ninja -C toy_build_asan_ubsan; then
  failed
  exit 1
fi

step "stage1/asan_ubsan check"
ninja -C toy_build_asan_ubsan check-toy || failed
