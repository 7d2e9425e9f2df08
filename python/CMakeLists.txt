# Lays out the package in the build folder, where the tests import it and the wheel takes it from.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set(package ${CMAKE_CURRENT_BINARY_DIR}/pixcl)

file(GLOB modules CONFIGURE_DEPENDS pixcl/*.py pixcl/py.typed)
add_custom_command(
  OUTPUT ${package}/_operations.pyi
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} $<TARGET_LINKER_FILE:pixcl_shared> ${package}
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py $<TARGET_FILE:pixcl>
          ${package}/_operations.pyi
  DEPENDS ${modules} write_stubs.py pixcl pixcl_shared
  VERBATIM)

set(plugin ${CMAKE_CURRENT_BINARY_DIR}/pytest_pixcl)
add_custom_command(
  OUTPUT ${plugin}/__init__.py
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/pytest_pixcl ${plugin}
  DEPENDS pytest_pixcl/__init__.py
  VERBATIM)
add_custom_target(pixcl_python ALL DEPENDS ${package}/_operations.pyi ${plugin}/__init__.py)

if(SKBUILD)
  install(DIRECTORY ${package} ${plugin} DESTINATION . COMPONENT wheel PATTERN __pycache__ EXCLUDE)
  install(TARGETS pixcl DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
