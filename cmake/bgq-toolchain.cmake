# For a Blue Gene/Q compute node; see docs/bgq.md. -DCMAKE_C_COMPILER chooses another compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ppc64)
if(NOT CMAKE_C_COMPILER)
    find_program(CMAKE_C_COMPILER NAMES powerpc64-bgq-linux-gcc powerpc64-linux-gnu-gcc REQUIRED)
endif()
set(CMAKE_C_FLAGS_INIT -mcpu=a2)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
