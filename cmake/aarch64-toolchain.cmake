# 64-bit Arm, with Debian's cross compiler. Tests run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triplet aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake)
