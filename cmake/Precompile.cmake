# rbar_precompile(TARGET [HEADER...]): compiles the commonest standard headers, and those given, once for the target.
# That saves about a second a file. A compiler cache is better off without, since it would miss on every file.
function(rbar_precompile target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  set(headers algorithm array chrono cmath functional map memory numeric optional set span stdexcept string string_view
              variant vector fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
