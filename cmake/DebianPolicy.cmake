# CPack runs this on the installed tree before packing it, to follow Debian's conventions.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")

foreach(program rbar rbar-verify)
  file(RPATH_REMOVE FILE "${prefix}/bin/${program}")
  execute_process(COMMAND gzip -9n "${prefix}/share/man/man1/${program}.1" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(COPY_FILE "${prefix}/share/doc/rbar/LICENSE" "${prefix}/share/doc/rbar/copyright")
