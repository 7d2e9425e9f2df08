# The fake library has the real one's name, so it gets a folder of its own. A program that links it
# finds it already loaded, and the command finds it through LD_LIBRARY_PATH.
find_library(PIXCL_REAL_OPENCL libOpenCL.so.1 DOC "The OpenCL loader that the fake one wraps")
file(GLOB fake_sources CONFIGURE_DEPENDS fake_opencl/*.c)
add_library(fake_opencl SHARED ${fake_sources})
target_include_directories(fake_opencl PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(fake_opencl PRIVATE REAL_OPENCL="${PIXCL_REAL_OPENCL}")
target_link_libraries(fake_opencl PRIVATE pthread ${CMAKE_DL_LIBS})
set_target_properties(fake_opencl PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1 C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY fake_opencl)

add_library(test_rig OBJECT rig.c heap.c)
target_link_libraries(test_rig PUBLIC test_support fake_opencl)
target_compile_definitions(test_rig PRIVATE POCL_CACHE="${PROJECT_BINARY_DIR}/tests/cache")
foreach(function malloc calloc realloc aligned_alloc strdup free)
  target_link_options(test_rig PUBLIC LINKER:--wrap=${function})
endforeach()

file(GLOB fault_tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS fault_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_rig)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" LABELS faults)
endforeach()

add_dependencies(test_host pixcl_shared)
target_compile_definitions(test_host PRIVATE SHARED_LIBRARY="$<TARGET_FILE:pixcl_shared>")
