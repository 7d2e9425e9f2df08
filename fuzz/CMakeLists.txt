# Each fuzz_NAME.c is a libFuzzer program of that name.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE pixcl_static pixcl_internal)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# The step fuzzer cannot open files, and its dictionary comes from the operation tables.
target_link_options(fuzz_steps PRIVATE LINKER:--wrap=pxl_input_open)
add_executable(steps_dictionary steps_dictionary.c)
target_link_libraries(steps_dictionary PRIVATE pixcl_static pixcl_internal)
add_custom_command(OUTPUT steps.dict COMMAND steps_dictionary steps.dict DEPENDS steps_dictionary)
target_sources(fuzz_steps PRIVATE steps.dict)

target_sources(fuzz_jpeg PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/jpeg_paths.c)
target_include_directories(fuzz_jpeg PRIVATE ${PROJECT_SOURCE_DIR}/tests)
