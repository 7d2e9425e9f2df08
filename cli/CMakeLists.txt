file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB page_files CONFIGURE_DEPENDS diff/page/*)
pixcl_embed(${CMAKE_CURRENT_BINARY_DIR}/page.c ${CMAKE_CURRENT_SOURCE_DIR}/diff/diff.h
            "const struct diff_asset diff_assets" ${CMAKE_CURRENT_SOURCE_DIR}/diff/page ${page_files})
add_executable(pixcl ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.c)
target_include_directories(pixcl PRIVATE .)
target_link_libraries(pixcl PRIVATE pixcl_static pixcl_internal)
set_target_properties(pixcl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
