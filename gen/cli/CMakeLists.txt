file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(aether_commands STATIC ${sources})
target_link_libraries(aether_commands PUBLIC aether_gen Aether::runtime ${CMAKE_DL_LIBS})
target_compile_definitions(aether_commands PRIVATE "AETHC_OLDEST_GPU=\"${AETHER_OLDEST_GPU}\"")
foreach(isa IN ITEMS AVX2 AVX512)
  aether_isa_flags(${isa} flags)
  list(JOIN flags " " flags)
  target_compile_definitions(aether_commands PRIVATE "AETHC_${isa}_FLAGS=\"${flags}\"")
endforeach()

# A target of its own, so that tests can link aethc to a stand-in for CUDA.
add_library(aether_cli OBJECT main.c)
target_link_libraries(aether_cli PUBLIC aether_commands)
target_compile_definitions(aether_cli PRIVATE "AETHC_VERSION=\"${PROJECT_VERSION}\"")

add_executable(aethc)
add_executable(Aether::aethc ALIAS aethc)
target_link_libraries(aethc PRIVATE aether_cli)

if(TARGET Aether::mpi)
  find_package(OpenMP REQUIRED COMPONENTS C)
  add_executable(aethc-mpi mpi/main.c)
  target_link_libraries(aethc-mpi PRIVATE aether_commands Aether::mpi OpenMP::OpenMP_C)
endif()

add_subdirectory("${PROJECT_SOURCE_DIR}/runtime/python" python)
