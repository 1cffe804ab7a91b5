# find_package(cvparity) gives cvparity::cvparity (shared), cvparity::static, cvparity::validate (for plug-ins) and,
# if it is installed, cvparity::program.
if(NOT TARGET cvparity::cvparity)
  # Found through the link from /lib to /usr/lib, the targets would look for their headers in /include.
  get_filename_component(_cvparity_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  include("${_cvparity_folder}/cvparity-targets.cmake")
  include("${_cvparity_folder}/cvparity-program.cmake" OPTIONAL)
  unset(_cvparity_folder)

  # Only the static library needs these two. If one is missing, the linker names it to those who use that library.
  foreach(_cvparity_name csv expat)
    find_library(cvparity_${_cvparity_name}_LIBRARY ${_cvparity_name})
    if(cvparity_${_cvparity_name}_LIBRARY)
      target_link_libraries(cvparity::static INTERFACE "${cvparity_${_cvparity_name}_LIBRARY}")
    else()
      target_link_libraries(cvparity::static INTERFACE ${_cvparity_name})
    endif()
  endforeach()
endif()

foreach(_cvparity_name IN LISTS cvparity_FIND_COMPONENTS)
  if(TARGET cvparity::${_cvparity_name})
    set(cvparity_${_cvparity_name}_FOUND TRUE)
  elseif(cvparity_FIND_REQUIRED_${_cvparity_name})
    set(cvparity_FOUND FALSE)
    set(cvparity_NOT_FOUND_MESSAGE "This installation has no cvparity::${_cvparity_name}")
  endif()
endforeach()
unset(_cvparity_name)
