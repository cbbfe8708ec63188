# rbar_precompile(TARGET [HEADER...]): compiles the commonest standard headers, and those given, once for the target.
# That saves about a second a file. A compiler cache is better off without, since it would miss on every file.
# fmt must stay out: at -O0 its pragmas leave __OPTIMIZE__ defined in GCC's precompiled header, which breaks Eigen.
function(rbar_precompile target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  set(headers algorithm array chrono cmath functional map memory numeric optional set span stdexcept string string_view
              variant vector ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
