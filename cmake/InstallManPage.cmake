# Runs during the installation. It writes straight to the destination, because the installing user may be root, whose
# files should not be left in the build folder.
function(rbar_install_man_page program folder)
  cmake_path(GET program FILENAME name)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  set(page "$ENV{DESTDIR}${folder}/${name}.1")
  message(STATUS "Installing: ${page}")
  execute_process(COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../share/man_page.sh" "${program}"
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  # Unlike file(WRITE), this makes folders that all can read, whatever the umask.
  file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY MESSAGE_NEVER FILES "")
  file(WRITE "${page}" "${text}")
  file(CHMOD "${page}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${folder}/${name}.1" PARENT_SCOPE)
endfunction()
