add_library(bgq_test_node OBJECT node.c)
target_link_libraries(bgq_test_node PUBLIC papi_sim bgpm_headers cmocka)

papillon_test(mock SOURCES mock_library.c mock_punit.c mock_units.c LIBRARIES bgq_test_node)
papillon_test(recorded SOURCES recorded.c LIBRARIES bgq_test_node)
papillon_test(backend SOURCES events.c overflow.c presets.c sharing.c threads.c units.c
              LIBRARIES bgq_test_node)

# The compute node's own clocks and timer, on the mock's kernel calls.
set(cnk ${PROJECT_SOURCE_DIR}/src/hal/cnk)
papillon_test(cnk_hal SOURCES cnk_hal.c ${cnk}/clock.c ${cnk}/system.c ${cnk}/timer.c
              LIBRARIES bgq_test_node hal_linux_signals hal_linux_task)
target_include_directories(test_bgq_cnk_hal PRIVATE ${PROJECT_SOURCE_DIR}/src)
