memlens_unit_test(statistics SOURCES statistics.c)
memlens_unit_test(shifts SOURCES shifts.c)
