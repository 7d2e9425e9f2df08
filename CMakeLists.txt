cmake_minimum_required(VERSION 3.22)
project(pixcl VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Image filters, compositing and comparison on the CPU and on OpenCL")

option(PIXCL_TESTS "Build the tests" OFF)
option(PIXCL_PYTHON "Lay out the Python package in the build folder" OFF)
option(PIXCL_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(PIXCL_WERROR "Treat warnings as errors" OFF)
set(PIXCL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(PIXCL_CARRIED_PREFIX "" CACHE STRING "What the wheel puts before the names of its libraries")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/embed.cmake)
find_package(PkgConfig REQUIRED)

pkg_check_modules(PIXCL_DEPS REQUIRED IMPORTED_TARGET GLOBAL
                  libcjson expat>=2.4 libjpeg libpng libwebp libwebpdemux libwebpmux libtiff-4>=4.5
                  lcms2 libisal libdeflate zlib)
set(pixcl_link_flags ${PIXCL_DEPS_LDFLAGS} -lgif -lpthread -lm -ldl)
include(cmake/late.cmake)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers $<$<BOOL:${PIXCL_WERROR}>:-Werror>)
# As part of a project that names no build type, it would otherwise not be optimised.
add_compile_options($<$<CONFIG:>:-O3>)
if(PIXCL_SANITIZE)
  add_compile_options(-fsanitize=${PIXCL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PIXCL_SANITIZE})
endif()
if(PIXCL_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "PIXCL_FUZZ needs clang: configure a new folder with -DCMAKE_C_COMPILER=clang")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/fuzz/unguided.txt)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(PIXCL_SANITIZE OR PIXCL_FUZZ)
  # Instrumented loops do not vectorise, and clang would warn of each.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()

add_subdirectory(src)
if(PIXCL_FUZZ)
  add_subdirectory(fuzz)
endif()
add_subdirectory(cli)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
if(PIXCL_PYTHON)
  add_subdirectory(python)
endif()
if(PIXCL_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
