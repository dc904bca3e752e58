# Debian's packages belong to /usr/bin/python3, whatever comes first on the path.
find_program(SIGHTLINE_PYTHON python3 HINTS /usr/bin REQUIRED
             DOC "A Python with numpy, protobuf, pytest, pip, setuptools, wheel, pillow and selenium")

set(python_site ${PROJECT_BINARY_DIR}/tests/python-site CACHE INTERNAL "")
add_test(NAME python_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${SIGHTLINE_PYTHON} ${python_site})
set_tests_properties(python_install PROPERTIES FIXTURES_SETUP python_client)

# sightline_pytest(NAME PATH...) runs pytest against the installed package and the built programs.
function(sightline_pytest name)
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${SIGHTLINE_PYTHON} -B -m pytest -q -rs -p no:cacheprovider -p harness ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED python_client TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${python_site}:${CMAKE_CURRENT_FUNCTION_LIST_DIR};SIGHTLINE_PROGRAMS=$<TARGET_FILE_DIR:sightlined>")
endfunction()

sightline_pytest(python_client --ignore test_examples.py)
sightline_pytest(examples_python test_examples.py)
set_tests_properties(examples_python PROPERTIES LABELS release-only)
