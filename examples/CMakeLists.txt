add_executable(renderer renderer.c)
target_link_libraries(renderer PRIVATE pixcl_static)
