# What is installed, and the Debian package of it.
include(CMakePackageConfigHelpers)

set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pixcl)
install(TARGETS pixcl)
install(TARGETS pixcl_shared pixcl_static EXPORT pixcl)
install(FILES ${PROJECT_SOURCE_DIR}/include/pixcl.h TYPE INCLUDE)
install(EXPORT pixcl NAMESPACE pixcl:: FILE pixcl-config.cmake DESTINATION ${cmake_dir})
write_basic_package_version_file(pixcl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pixcl-config-version.cmake DESTINATION ${cmake_dir})

# Its folders are relative to the file, so that the installed tree can be moved.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN pixcl_link_flags " " pc_private)
configure_file(pixcl.pc.in pixcl.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pixcl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME pixcl)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT pixcl.1
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-man-page $<TARGET_FILE:pixcl> pixcl.1
                     DEPENDS pixcl write-man-page VERBATIM)
  add_custom_target(pixcl_man_page ALL DEPENDS pixcl.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pixcl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pixcl project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The command, the shared and static libraries and their header.")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# Depends follows from what is linked. Debian names a late library's package after its file.
set(recommended ocl-icd-libopencl1)
foreach(definition ${PIXCL_LATE_FILES})
  string(REGEX REPLACE ".*\"(.*)\"" "\\1" package "${definition}")
  string(REGEX REPLACE "([0-9])\\.so\\." "\\1-" package ${package})
  string(REPLACE ".so." "" package ${package})
  string(REPLACE "rsvg-2" "rsvg2" package ${package})
  list(APPEND recommended ${package})
endforeach()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
