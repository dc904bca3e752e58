# A few of the tests also run under the sanitizers.
set(few "confirms or wrong_system or all_low or no_floor or sample or stating")
sightline_pytest(visibility_leaks test_leaks.py -k ${few})
sightline_pytest(visibility_leaks_many test_leaks.py -k "not (${few})")
set_tests_properties(visibility_leaks_many PROPERTIES LABELS release-only)
