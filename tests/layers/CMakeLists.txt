add_test(NAME layers/refusals COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/refusals.sh
                                      ${PROJECT_SOURCE_DIR}/scripts/layers.sh)
