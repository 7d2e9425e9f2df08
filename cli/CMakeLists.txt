file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB report_files CONFIGURE_DEPENDS report/*)
pixcl_embed(${CMAKE_CURRENT_BINARY_DIR}/report.c ${CMAKE_CURRENT_SOURCE_DIR}/diff.h
            "const struct diff_asset diff_assets" ${CMAKE_CURRENT_SOURCE_DIR}/report ${report_files})
add_executable(pixcl ${sources} ${CMAKE_CURRENT_BINARY_DIR}/report.c)
target_link_libraries(pixcl PRIVATE pixcl_static PkgConfig::PIXCL_DEPS)
set_target_properties(pixcl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
