# pixcl_embed(OUTPUT HEADER TABLE BASE FILE...) writes the C file OUTPUT, which includes HEADER and
# defines TABLE, the last word of the given declaration: {path below BASE, text} for each file, and
# then {0}.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(pixcl_embed output header table base)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DHEADER=${header} "-DTABLE=${table}" -DBASE=${base}
              "-DFILES=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
  endfunction()
  return()
endif()

set(entries "")
foreach(file IN LISTS FILES)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  file(RELATIVE_PATH path ${BASE} ${file})
  string(APPEND entries "    {\"${path}\", \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n\n${TABLE}[] = {\n${entries}    {0},\n};\n")
