# The libraries that are loaded on first use. The build takes only their headers and their files'
# names, so a cross build may set these two variables from a native one.
if(NOT CMAKE_CROSSCOMPILING OR NOT DEFINED PIXCL_LATE_FILES)
  pkg_check_modules(late REQUIRED libheif libde265 libavif libjxl libopenjp2 librsvg-2.0 pangocairo)
  foreach(name heif de265 avif jxl openjp2 rsvg-2 pangocairo-1.0)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${pkgcfg_lib_late_${name}} OUTPUT_VARIABLE headers
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
    set(file ${CMAKE_MATCH_1})
    # libheif is not carried: it links x265, which is under the GPL, and only writing needs it.
    if(NOT name STREQUAL heif)
      string(PREPEND file "${PIXCL_CARRIED_PREFIX}")
    endif()
    string(REGEX REPLACE "-.*" "" name ${name})
    string(TOUPPER ${name} name)
    list(APPEND files PXL_FILE_${name}="${file}")
  endforeach()
  set(PIXCL_LATE_FILES "${files}" CACHE STRING
      "Definitions of the names of libraries that are loaded late" FORCE)
  list(REMOVE_ITEM late_INCLUDE_DIRS ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
  set(PIXCL_LATE_HEADERS "${late_INCLUDE_DIRS}" CACHE STRING "The folders of their headers" FORCE)
endif()
