if(NOT CMAKE_CROSSCOMPILING)
    memlens_script_test(scripts.setup setup.sh)
    memlens_script_test(scripts.run run.sh)
endif()
