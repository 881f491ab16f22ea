add_executable(simulate simulate.c)
target_link_libraries(simulate PRIVATE memlens_verdicts)

memlens_unit_test(inference SOURCES inference.c)
memlens_unit_test(reader SOURCES reader.c)
foreach(topic accept faults fleet folders formats health hosts paths reading verdicts)
    memlens_script_test(compare.${topic} ${topic}.sh $<TARGET_FILE:simulate>)
endforeach()
memlens_script_test(compare.tools tools.sh $<TARGET_FILE:simulate> $<TARGET_FILE:targets>)

memlens_simulated_test(compare.gate gate.sh)
foreach(topic mpirun slurm)
    memlens_script_test(compare.${topic} ${topic}.sh)
endforeach()
