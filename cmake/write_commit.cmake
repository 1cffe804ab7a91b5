# Writes HEADER with the commit of SOURCE, and leaves it alone if that has not changed.
set(commit unknown)
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY "${SOURCE}"
    OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT "${HEADER}" CONTENT "#define BUILD_COMMIT \"${commit}\"\n")
