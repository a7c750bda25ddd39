add_python_tests(outputs saved_work streams)
