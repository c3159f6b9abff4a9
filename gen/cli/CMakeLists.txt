# All of aethc but the runtime, so that tests can link it to another build of that.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(aether_cli OBJECT ${sources})
target_include_directories(aether_cli PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
target_link_libraries(aether_cli PUBLIC aether_gen ${CMAKE_DL_LIBS})
target_compile_definitions(aether_cli PRIVATE "AETHC_VERSION=\"${PROJECT_VERSION}\""
  "AETHC_OLDEST_GPU=\"${AETHER_OLDEST_GPU}\"")
foreach(isa IN ITEMS AVX2 AVX512)
  aether_isa_flags(${isa} flags)
  list(JOIN flags " " flags)
  target_compile_definitions(aether_cli PRIVATE "AETHC_${isa}_FLAGS=\"${flags}\"")
endforeach()

add_executable(aethc)
add_executable(Aether::aethc ALIAS aethc)
target_link_libraries(aethc PRIVATE aether_cli Aether::runtime)
