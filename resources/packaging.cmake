# The programs look in ../lib/loomglass, so these two directories are not for the packager to choose.
install(TARGETS loomglass loomglass-cli DESTINATION bin)
install(TARGETS loomglass_agent DESTINATION lib/loomglass)
install_jar(loomglass_demo DESTINATION lib/loomglass)

set(resources ${CMAKE_CURRENT_LIST_DIR})
install(FILES ${resources}/loomglass.desktop DESTINATION share/applications)
install(FILES ${resources}/loomglass-mime.xml DESTINATION share/mime/packages RENAME loomglass.xml)
install(FILES ${resources}/icons/loomglass.svg DESTINATION share/icons/hicolor/scalable/apps)
foreach(program loomglass loomglass-cli)
  install(FILES ${resources}/completion.bash
    DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()
install(DIRECTORY docs/ DESTINATION share/doc/loomglass)

# The manual page takes its commands from the program, so the two cannot differ.
set(cli_manual ${PROJECT_BINARY_DIR}/loomglass-cli.1)
add_custom_command(
  OUTPUT ${cli_manual}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:loomglass-cli> -DOUTPUT=${cli_manual}
          -P ${resources}/man/fill.cmake
  DEPENDS loomglass-cli ${resources}/man/fill.cmake ${resources}/man/loomglass-cli.1.in)
add_custom_target(loomglass_manual ALL DEPENDS ${cli_manual})
install(FILES ${resources}/man/loomglass.1 ${cli_manual} DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME loomglass)
set(CPACK_PACKAGE_VENDOR Loomglass)
set(CPACK_PACKAGE_CONTACT "The Loomglass project" CACHE STRING "The maintainer of the packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Live view of a JVM's virtual threads")
set(CPACK_PACKAGE_DESCRIPTION
  "Shows what every virtual thread of a running JVM is doing, and why it is stuck.")
set(CPACK_PACKAGE_FILE_NAME loomglass-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its platform plugin at run time, where dpkg-shlibdeps does not look.
set(CPACK_DEBIAN_PACKAGE_DEPENDS qt6-qpa-plugins)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-jetbrains-mono")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS java21-runtime-headless)
include(CPack)
