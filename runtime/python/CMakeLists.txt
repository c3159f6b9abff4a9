find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
if(AETHER_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()

# The runtime as the Python module loads it. It lies at a fixed place beside aethc, so an installation can move.
add_library(aether_python MODULE $<TARGET_OBJECTS:aether>)
target_link_libraries(aether_python PRIVATE $<TARGET_PROPERTY:aether,LINK_LIBRARIES>)
set_target_properties(aether_python PROPERTIES PREFIX "" OUTPUT_NAME python LINKER_LANGUAGE C
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/aether>")

if(AETHER_INSTALL)
  include(GNUInstallDirs)
  cmake_path(SET folder NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib/aether")
  install(TARGETS aether_python DESTINATION "${folder}")
endif()
