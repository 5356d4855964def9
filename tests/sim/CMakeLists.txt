# The simulator's own tests go through the HAL, as a backend does.
foreach(name machine events overflow processes timed node_files)
    papillon_test(${name} SOURCES ${name}.c LIBRARIES sim_hal)
endforeach()
