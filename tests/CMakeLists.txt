pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC pixcl_static pixcl_internal PkgConfig::CMOCKA)

# PoCL has a cache of its own, and takes three times as long when it also has to fill pixcl's.
set(test_environment XDG_CACHE_HOME=/dev/null POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

# Each test_NAME.c under unit/ is a program and a test of that name.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()

add_subdirectory(faults)
