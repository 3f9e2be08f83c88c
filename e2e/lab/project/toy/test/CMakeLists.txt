set(LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "Where lit and FileCheck are")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check-toy
  COMMAND /usr/bin/python3 ${LLVM_ROOT}/build/utils/lit/lit.py -v -j1 --order=lexical ${CMAKE_CURRENT_BINARY_DIR}
  COMMENT "Running the Toy regression tests"
  DEPENDS toy-opt
  USES_TERMINAL)
add_custom_target(check-all DEPENDS check-toy)
