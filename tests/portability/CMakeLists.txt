add_python_tests(includes)
