cmake_minimum_required(VERSION 3.20)
project(Toy CXX)

option(TOY_ENABLE_ASSERTIONS "Keep assertions" OFF)
option(TOY_ENABLE_EXPENSIVE_CHECKS "Check each pass's result" OFF)
set(TOY_USE_SANITIZER "" CACHE STRING "A value for -fsanitize")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_compile_options(-Wall -fno-exceptions -fno-rtti)
add_link_options(-fuse-ld=lld)
if(TOY_ENABLE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
if(TOY_ENABLE_EXPENSIVE_CHECKS)
  add_compile_definitions(EXPENSIVE_CHECKS)
endif()
if(TOY_USE_SANITIZER)
  add_compile_options(-fsanitize=${TOY_USE_SANITIZER} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TOY_USE_SANITIZER})
endif()

include_directories(include)
add_executable(toy-opt
  lib/Analysis/Statistics.cpp
  lib/CodeGen/RegAlloc.cpp
  lib/IR/Function.cpp
  lib/IR/Parser.cpp
  lib/IR/Printer.cpp
  lib/IR/Verifier.cpp
  lib/Support/Signals.cpp
  lib/Transforms/CSE.cpp
  lib/Transforms/ConstantFold.cpp
  lib/Transforms/DeadCode.cpp
  lib/Transforms/StrengthReduce.cpp
  tools/toy-opt/toy-opt.cpp)

add_subdirectory(test)
