memlens_unit_test(statistics SOURCES statistics.c)
