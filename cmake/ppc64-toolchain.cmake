# Big-endian POWER, with Debian's cross compiler. Tests run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR ppc64)
set(triplet powerpc64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake)
