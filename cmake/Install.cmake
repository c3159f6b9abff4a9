# What `cmake --install` and CPack deliver. Nothing in it knows the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Aether")
set(staged "${PROJECT_BINARY_DIR}/package")
get_target_property(runtime_type aether TYPE)

function(install_libraries export)
  install(TARGETS ${ARGN} EXPORT ${export} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${export} NAMESPACE Aether:: DESTINATION "${package_folder}")
endfunction()
install_libraries(AetherTargets aether aether_templates)
if(TARGET aether_mpi) # apart, so that only those who ask for it need MPI
  install_libraries(AetherMpiTargets aether_mpi)
endif()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/runtime/include/" "${public_headers}/" TYPE INCLUDE)

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
foreach(program IN ITEMS aethc aethc-mpi)
  if(TARGET ${program})
    if(runtime_type STREQUAL "SHARED_LIBRARY")
      set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    endif()
    install(TARGETS ${program})
  endif()
endforeach()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(TARGET aethc)
  install(DIRECTORY dsl/std dsl/editors DESTINATION "${CMAKE_INSTALL_DATADIR}/aether")
  install(DIRECTORY runtime/python/aether DESTINATION "${CMAKE_INSTALL_DATADIR}/aether/python"
    PATTERN __pycache__ EXCLUDE)
  install(FILES runtime/python/pyproject.toml DESTINATION "${CMAKE_INSTALL_DATADIR}/aether/python")
  set(script "${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake")
  add_custom_command(OUTPUT "${staged}/aethc.1"
    COMMAND "${CMAKE_COMMAND}" "-DAETHC=$<TARGET_FILE:aethc>" "-DVERSION=${PROJECT_VERSION}"
            "-DOUTPUT=${staged}/aethc.1" -P "${script}"
    DEPENDS aethc "${script}" "${CMAKE_CURRENT_LIST_DIR}/aethc.1.in" COMMENT "Writing the man page" VERBATIM)
  add_custom_target(aether_man_page ALL DEPENDS "${staged}/aethc.1")
  install(FILES "${staged}/aethc.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

configure_package_config_file(cmake/AetherConfig.cmake.in "${staged}/AetherConfig.cmake"
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file("${staged}/AetherConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${staged}/AetherConfig.cmake" "${staged}/AetherConfigVersion.cmake" cmake/AetherKernels.cmake
  DESTINATION "${package_folder}")

foreach(folder IN ITEMS BINDIR LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH pc_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${folder}}")
endforeach()
set(pc_cuda "")
if(AETHER_CUDA AND runtime_type STREQUAL "STATIC_LIBRARY")
  find_package(CUDAToolkit QUIET)
  set(pc_cuda " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
endif()
configure_file(cmake/aether.pc.in "${staged}/aether.pc" @ONLY)
install(FILES "${staged}/aether.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME aether)
  set(CPACK_PACKAGE_VENDOR "The Aether project")
  set(CPACK_PACKAGE_CONTACT "The Aether project" CACHE STRING "The maintainer that a .deb names")
  set(CPACK_PACKAGE_DESCRIPTION "aethc turns .aeth models into vectorised, threaded C and into CUDA.
libaether owns their arrays and launches their kernels.")
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev") # for `aethc run`
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/build(-[a-z0-9]+)?/" "_cache/" "/__pycache__/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
