# Which toolkits and cards the GPU backend can be built for. It needs no project, so a test can run it as a script.
set(CVP_OLDEST_TOOLKIT 12.0)
set(CVP_OLDEST_ARCHITECTURE 75)
set(CVP_USUAL_ARCHITECTURE 90) # the one that has a measured dispatch table

# Sets `obstacle` to why this compiler will not do, or to nothing.
function(cvp_check_toolkit nvcc obstacle)
  set(${obstacle} "" PARENT_SCOPE)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS CVP_OLDEST_TOOLKIT)
    set(${obstacle} "${nvcc} is of CUDA ${CMAKE_MATCH_1}, and cvparity needs ${CVP_OLDEST_TOOLKIT} or later" PARENT_SCOPE)
  endif()
endfunction()

# Sets `cards` to the architecture of each kind of card in this machine, rising: 86 for sm_86.
function(cvp_list_cards cards)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE lines
    ERROR_VARIABLE lines RESULT_VARIABLE status)
  if(status GREATER 0)
    message(WARNING "nvidia-smi failed, so this machine's cards are unknown: ${lines}")
  endif()
  string(REPLACE "\n" ";" found "${lines}")
  list(FILTER found INCLUDE REGEX "^[0-9]+\\.[0-9]$")
  list(TRANSFORM found REPLACE "\\." "")
  list(REMOVE_DUPLICATES found)
  list(SORT found COMPARE NATURAL)
  set(${cards} "${found}" PARENT_SCOPE)
endfunction()

# Sets `architectures` to what serves the cards that are new enough. A card that nvcc does not know gets the nearest
# older architecture, whose PTX the driver can compile.
function(cvp_architectures_for nvcc cards architectures)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE lines ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${lines}")
  list(SORT known COMPARE NATURAL)
  set(chosen "")
  foreach(card IN LISTS cards)
    if(card LESS CVP_OLDEST_ARCHITECTURE)
      message(WARNING "A card is an sm_${card}, and the GPU backend needs sm_${CVP_OLDEST_ARCHITECTURE} (Turing) or later")
      continue()
    endif()
    set(nearest ${card})
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL card)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${nearest})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  set(${architectures} "${chosen}" PARENT_SCOPE)
endfunction()

# The architectures for a build that names none. A folder remembers its cards, so that configuring it again on a node
# without any changes nothing.
function(cvp_default_architectures nvcc architectures)
  cvp_list_cards(cards)
  if(cards)
    set(CVP_CARDS_SEEN "${cards}" CACHE INTERNAL "")
  endif()
  set(chosen ${CVP_USUAL_ARCHITECTURE})
  if(CVP_CARDS_SEEN)
    cvp_architectures_for("${nvcc}" "${CVP_CARDS_SEEN}" chosen)
  else()
    message(NOTICE "No card was found; CMAKE_CUDA_ARCHITECTURES can name those to build for")
  endif()
  set(${architectures} "${chosen}" PARENT_SCOPE)
endfunction()

# Otherwise the kernels would fail to compile, with errors that do not name the cause.
function(cvp_refuse_old_architectures architectures)
  foreach(architecture IN LISTS architectures)
    if(architecture MATCHES "^[0-9]+" AND CMAKE_MATCH_0 LESS CVP_OLDEST_ARCHITECTURE)
      message(FATAL_ERROR "cvparity cannot be built for sm_${CMAKE_MATCH_0}: give CMAKE_CUDA_ARCHITECTURES, or for "
        "cvparity alone CVP_CUDA_ARCHITECTURES, from ${CVP_OLDEST_ARCHITECTURE} on")
    endif()
  endforeach()
endfunction()
