# What `cmake --install` copies, and CPack packs. Every path is relative to the prefix, so that an
# installation can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# These two are not settings, because data_folder() finds the one from the other.
set(data_destination share/clearhead)
install(TARGETS clearhead RUNTIME DESTINATION bin)
# Libraries outside the system's folders, such as conda's, must still be found afterwards.
set_target_properties(clearhead PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# Named one by one, since data/ may also hold Multi30k, which is not ours to pass on.
install(DIRECTORY data/captions data/presets data/sweeps DESTINATION ${data_destination})
install(DIRECTORY data/models/de-en DESTINATION ${data_destination}/models)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The library, for find_package(clearhead).
set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/clearhead)
set_target_properties(clearhead_library PROPERTIES EXPORT_NAME clearhead)
set_target_properties(clearhead_dependencies PROPERTIES EXPORT_NAME dependencies)
set_target_properties(clearhead_core PROPERTIES EXPORT_NAME core)
set_target_properties(clearhead_core_dependencies PROPERTIES EXPORT_NAME core_dependencies)
target_compile_definitions(clearhead_core_dependencies INTERFACE
    $<INSTALL_INTERFACE:CLEARHEAD_INSTALLED_DATA="$<INSTALL_PREFIX>/${data_destination}">)
install(TARGETS clearhead_library clearhead_core clearhead_dependencies clearhead_core_dependencies
        EXPORT clearhead-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/clearhead TYPE INCLUDE FILES_MATCHING PATTERN *.hpp PATTERN viewer EXCLUDE)
install(EXPORT clearhead-targets NAMESPACE clearhead:: DESTINATION ${package_destination})
set(config ${PROJECT_BINARY_DIR}/to-install/clearhead-config)
configure_file(cmake/clearhead-config.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${config}.cmake ${config}-version.cmake cmake/find_cblas.cmake
        DESTINATION ${package_destination})
