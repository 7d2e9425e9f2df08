cmake_minimum_required(VERSION 3.22)
project(pixcl VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Image filters, compositing and comparison on the CPU and on OpenCL")

option(PIXCL_TESTS "Build the tests" OFF)
option(PIXCL_WERROR "Treat warnings as errors" OFF)
set(PIXCL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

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
find_package(Threads REQUIRED)

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers $<$<BOOL:${PIXCL_WERROR}>:-Werror>)
if(PIXCL_SANITIZE)
  add_compile_options(-fsanitize=${PIXCL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PIXCL_SANITIZE})
endif()

add_subdirectory(src)
add_subdirectory(cli)
if(PIXCL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
