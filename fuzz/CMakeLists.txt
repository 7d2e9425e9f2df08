# Each fuzz_NAME.c is a libFuzzer program of that name.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE pixcl_static pixcl_internal)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
