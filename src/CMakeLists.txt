# What the library's own code, and the tests that look inside it, are compiled with.
add_library(pixcl_internal INTERFACE)
target_include_directories(pixcl_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(pixcl_internal INTERFACE PkgConfig::PIXCL_DEPS ${pixcl_link_flags})
target_include_directories(pixcl_internal SYSTEM INTERFACE ${PIXCL_LATE_HEADERS})
target_compile_definitions(pixcl_internal INTERFACE ${PIXCL_LATE_FILES})
# The same bytes everywhere need contraction off. The next two let stages vectorise, and the last
# keeps the build folder out of the library.
target_compile_options(pixcl_internal INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math
                       -fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(kernels|base/system)/[^/]*$")
set(system_sources_Linux base/system/linux.c base/system/cgroup.c)
list(APPEND sources ${system_sources_${CMAKE_SYSTEM_NAME}})
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS *.maths.h *.cl)
pixcl_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.c base/embedded.h
            "const struct pxl_embedded_file pxl_embedded_files" ${CMAKE_CURRENT_SOURCE_DIR} ${device_sources})
file(GLOB page_files CONFIGURE_DEPENDS diff/page/*)
pixcl_embed(${CMAKE_CURRENT_BINARY_DIR}/page.c diff/run/report.h
            "const struct pxl_embedded_file pxl_report_files" ${CMAKE_CURRENT_SOURCE_DIR}/diff/page ${page_files})

add_library(pixcl_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c ${CMAKE_CURRENT_BINARY_DIR}/page.c)
target_link_libraries(pixcl_objects PUBLIC pixcl_internal)
set_source_files_properties(api/context.c opencl/cache.c PROPERTIES COMPILE_DEFINITIONS PXL_VERSION="${PROJECT_VERSION}")
set(objects $<TARGET_OBJECTS:pixcl_objects>)

file(GLOB kernel_sources CONFIGURE_DEPENDS cpu/kernels/*.c codecs/jpeg/kernels/*.c loader/kernels/*.c)
# Coefficients that overflow are found only once they have been transformed.
set_source_files_properties(codecs/jpeg/kernels/inverse.c PROPERTIES COMPILE_OPTIONS -fwrapv)
macro(add_kernels isa)
  add_library(pixcl_kernels_${isa} OBJECT ${kernel_sources})
  target_link_libraries(pixcl_kernels_${isa} PRIVATE pixcl_internal)
  target_compile_definitions(pixcl_kernels_${isa} PRIVATE PXL_ISA=${isa})
  target_compile_options(pixcl_kernels_${isa} PRIVATE -Wno-psabi ${ARGN})
  list(APPEND objects $<TARGET_OBJECTS:pixcl_kernels_${isa}>)
endmacro()
add_kernels(BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(AVX2 -mavx2 -mfma -mbmi -mbmi2 -mmovbe)
  add_kernels(AVX512 -mavx2 -mfma -mbmi -mbmi2 -mmovbe -mavx512f -mavx512vl -mavx512bw -mavx512dq)
endif()

add_library(pixcl_static STATIC ${objects})
target_link_libraries(pixcl_static PRIVATE ${pixcl_link_flags})
set_target_properties(pixcl_static PROPERTIES OUTPUT_NAME pixcl EXPORT_NAME static)
add_library(pixcl::static ALIAS pixcl_static)

add_library(pixcl_shared SHARED ${objects})
target_link_libraries(pixcl_shared PRIVATE pixcl_internal)
set_target_properties(pixcl_shared PROPERTIES OUTPUT_NAME pixcl EXPORT_NAME pixcl VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(pixcl::pixcl ALIAS pixcl_shared)

foreach(library pixcl_static pixcl_shared)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
