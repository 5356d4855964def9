# What the toolchain files for Debian's cross compilers share. PAPILLON_TARGET_ROOT may name a
# folder into which packages for the target have been unpacked.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
find_program(CMAKE_CXX_COMPILER ${triplet}-g++)
find_program(CMAKE_Fortran_COMPILER ${triplet}-gfortran)
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L /usr/${triplet})

set(CMAKE_FIND_ROOT_PATH /usr/${triplet} ${PAPILLON_TARGET_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# This header is the same for every architecture.
find_path(XXHASH_INCLUDE_DIR xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
