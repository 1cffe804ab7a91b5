add_library(simulation STATIC ../analysis/simulation.c)
cvp_common_flags(simulation)
target_link_libraries(simulation PUBLIC cvp_harness)

add_executable(tracking_benchmark ../analysis/tracking_benchmark.c)
cvp_common_flags(tracking_benchmark)
target_link_libraries(tracking_benchmark PRIVATE simulation)
set_target_properties(tracking_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_link_libraries(tracking_rates_test PRIVATE simulation)
cvp_script_test(cli_compare compare.sh)
cvp_script_test(cli_trend trend.sh $<TARGET_FILE:tracking_benchmark>)
cvp_script_test(cli_trend_verdicts trend_verdicts.sh)
cvp_script_test(cli_trend_cards trend_cards.sh)
