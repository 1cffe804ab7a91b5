# Finds OpenCV's shared libraries by their files. Debian ships OpenCVConfig.cmake only with all fifty modules.
find_path(OPENCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv4 include/opencv4
  HINTS ${OpenCV_ROOT} ENV OpenCV_ROOT ${OpenCV_DIR}/../../..)

# Sets `result` to the modules' libraries, or to nothing if one is missing. Only those beside the headers count, so
# that two installations never mix.
function(find_opencv_modules result)
  set(${result} "" PARENT_SCOPE)
  cmake_path(SET prefix NORMALIZE "${OPENCV_HEADERS}/../..")
  set(libraries "")
  foreach(module IN LISTS ARGN)
    find_library(library_of_${module} opencv_${module} NO_CACHE NO_DEFAULT_PATH
      PATHS ${prefix} PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib)
    if(NOT library_of_${module} OR NOT EXISTS ${OPENCV_HEADERS}/opencv2/${module}.hpp)
      return()
    endif()
    list(APPEND libraries ${library_of_${module}})
  endforeach()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()
