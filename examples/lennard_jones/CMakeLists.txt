add_aether_kernels(lennard_jones_kernels SOURCES lennard_jones.aeth BACKENDS cpu cuda)

# The atoms become a C initialiser, so that the program has no file to find.
file(READ nist-lj-1.txt positions)
string(REGEX REPLACE "([^ \r\n]+) ([^ ]+) ([^ \r\n]+)" "{\\1, \\2, \\3}," positions "${positions}")
file(CONFIGURE OUTPUT positions.inc CONTENT "${positions}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nist-lj-1.txt)

add_executable(lennard_jones main.c)
target_include_directories(lennard_jones PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(lennard_jones PRIVATE lennard_jones_kernels m)

add_test(NAME lennard_jones_example COMMAND lennard_jones)
