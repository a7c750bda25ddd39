add_python_tests(packages fetch_content)
# It compiles the library again, on two cores.
set_tests_properties(install.fetch_content PROPERTIES PROCESSORS 2 LABELS slow)
