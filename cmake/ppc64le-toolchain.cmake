# Little-endian POWER, with Debian's cross compiler. Tests run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR ppc64le)
set(triplet powerpc64le-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake)
